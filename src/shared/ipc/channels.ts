export const CALL_CHANNEL = 'deskhand:call';
export const topicChannel = (topic: string): string => `deskhand:topic:${topic}`;
