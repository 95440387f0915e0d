import { z } from 'zod';
import type { DocumentPreview } from '../documents.ts';
import type { RecordedLoss } from '../losses.ts';
import { SecretName, type StoredSecret } from '../secrets.ts';
import {
  type DailySpending,
  ExportFormat,
  HistoryQuery,
  type SessionHit,
  type StorageUse,
} from '../sessions/history.ts';
import { Settings } from '../tasks/settings.ts';
import { takes } from './call.ts';
import { SessionInput } from './tasks.ts';

export const historyCalls = {
  /** Pinned sessions first, then the most recently active. */
  findSessions: takes(HistoryQuery).gives<SessionHit[]>(),
  /** The labels of the desktops that sessions have used, and the last 30 days' spending. */
  getHistoryOverview: takes(z.void()).gives<{ desktops: string[]; spending: DailySpending[] }>(),
  /** One page, slide or sheet of a document in the session's work folder, counted from 1. */
  previewDocument: takes(
    SessionInput.extend({ path: z.string(), number: z.int().min(1) }),
  ).gives<DocumentPreview>(),
  /** An empty title gives the session its task's first line again. */
  labelSession: takes(
    SessionInput.extend({ title: z.string().max(1000).optional(), pinned: z.boolean().optional() }),
  ).gives(),
  /** Asks the person where to save it. Gives the path, or null if they cancelled. */
  exportSession: takes(SessionInput.extend({ format: ExportFormat, pictures: z.boolean() })).gives<
    string | null
  >(),

  getLosses: takes(z.void()).gives<RecordedLoss[]>(),
  /** Only those that were shown, so that a later one still holds tasks up. */
  acknowledgeLosses: takes(z.object({ ids: z.array(z.string()) })).gives(),

  getStorageUse: takes(z.void()).gives<StorageUse>(),
  deleteSession: takes(SessionInput).gives(),
  /** Pinned ones too, but none that is running. Gives how many went. */
  deleteAllSessions: takes(z.void()).gives<number>(),
  findStoredSecret: takes(z.object({ name: SecretName })).gives<StoredSecret>(),
  /** Gives what is left. */
  eraseStoredSecret: takes(z.object({ name: SecretName })).gives<StoredSecret>(),
  /** How many sessions a retention rule of so many days would delete now. */
  countExpired: takes(z.object({ days: Settings.shape.retentionDays.unwrap() })).gives<number>(),
  /** Applies the saved rule. Gives how many sessions went. */
  applyRetention: takes(z.void()).gives<number>(),
};

export interface HistoryTopics {
  sessionsDeleted: string[];
  lossesChanged: null;
}
