export const desktopCalls = {};

export type DesktopTopics = Record<never, never>;
