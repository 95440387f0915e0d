import { z } from 'zod';
import { EndStatus } from './events.ts';
import type { SessionSummary } from './summary.ts';

export const HistoryQuery = z.object({
  /** Words that must all occur somewhere in the session. */
  text: z.string().max(500).optional(),
  statuses: z.array(z.enum(['running', 'waiting', 'paused', 'interrupted', ...EndStatus.options])).optional(),
  /** A desktop's label. */
  desktop: z.string().optional(),
  /** Sessions that were active at or after `from` and before `to`, in milliseconds since 1970. */
  from: z.number().optional(),
  to: z.number().optional(),
  /** Only sessions in which the person denied an action. */
  denied: z.boolean().optional(),
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).default(50),
});
export type HistoryQuery = z.infer<typeof HistoryQuery>;

export interface SessionHit extends SessionSummary {
  /** Where the words were found. There is no step for the task and the answer. */
  hit?: { step?: number; text: string };
}

export interface DailySpending {
  /** Local midnight, in milliseconds since 1970. */
  day: number;
  cost: number;
}

export interface DiskUse {
  sessions: number;
  /** Pictures, with the stored output and file versions. */
  pictureBytes: number;
  databaseBytes: number;
}
