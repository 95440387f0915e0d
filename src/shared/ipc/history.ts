import { z } from 'zod';
import type { SessionSummary } from '../summary.ts';
import { takes } from './call.ts';

export const HistoryQuery = z.object({
  text: z.string().max(500).optional(),
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).default(50),
});
export type HistoryQuery = z.infer<typeof HistoryQuery>;

export const historyCalls = {
  /** Newest first. */
  findSessions: takes(HistoryQuery).gives<SessionSummary[]>(),
};
