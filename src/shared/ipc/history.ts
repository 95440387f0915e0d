import { HistoryQuery, type SessionHit } from '../history.ts';
import { takes } from './call.ts';

export const historyCalls = {
  /** Pinned sessions first, then the newest. */
  findSessions: takes(HistoryQuery).gives<SessionHit[]>(),
};

export type HistoryTopics = Record<never, never>;
