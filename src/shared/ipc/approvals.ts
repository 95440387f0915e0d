export const approvalCalls = {};

export type ApprovalTopics = Record<never, never>;
