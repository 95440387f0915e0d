export const mannerCalls = {};

export type MannerTopics = Record<never, never>;
