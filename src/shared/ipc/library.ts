export const libraryCalls = {};

export type LibraryTopics = Record<never, never>;
