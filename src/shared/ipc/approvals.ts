import { z } from 'zod';
import type { RegisteredShortcuts } from '../shortcuts.ts';
import { takes } from './call.ts';

export const approvalCalls = {
  getShortcuts: takes(z.void()).gives<RegisteredShortcuts>(),
};

export type ApprovalTopics = Record<never, never>;
