import { z } from 'zod';
import { fold } from '../folding.ts';
import { searchTerms } from '../search-terms.ts';
import { EndStatus } from './events.ts';
import type { SessionSummary } from './summary.ts';

export const HistoryQuery = z.object({
  /** Words, and phrases in quotes, that must all occur somewhere in the session. */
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

export interface StorageUse extends DiskUse {
  /** The home folders of private desktops. */
  desktopBytes: number;
  /** What is kept so that work folders can be put back as they were. */
  snapshotBytes: number;
}

export const ExportFormat = z.enum(['html', 'json']);
export type ExportFormat = z.infer<typeof ExportFormat>;

export interface TextRun {
  text: string;
  start: number;
  matched: boolean;
}

/** A character with its accents. Intl.Segmenter is too slow for a page of results at each key press. */
const LETTER = /.[\p{M}\uff9e\uff9f]*/gsu;
const PLAIN = /^[ -~]$/;

/** The text in runs, cut where it matches a word of the query in the way that search compares them. */
export function matchRuns(text: string, query: string): TextRun[] {
  const terms = searchTerms(query);
  const plain = fold(text);
  if (!terms.some(({ pattern }) => pattern.test(plain))) return [{ text, start: 0, matched: false }];
  const pieces = Array.from(text.matchAll(LETTER), ({ 0: segment, index }) => ({
    segment,
    index,
    folded: PLAIN.test(segment) ? segment.toLowerCase() : fold(segment),
  }));
  const whole = pieces.map(({ folded }) => folded).join('');
  const hit = new Uint8Array(whole.length);
  for (const { pattern } of terms) {
    for (const { 0: found, index } of whole.matchAll(new RegExp(pattern, 'gu')))
      hit.fill(1, index, index + found.length);
  }
  const runs: TextRun[] = [];
  let offset = 0;
  for (const { segment, index, folded } of pieces) {
    const last = runs.at(-1);
    const matched = folded
      ? hit.subarray(offset, offset + folded.length).includes(1)
      : (last?.matched ?? false);
    offset += folded.length;
    if (last?.matched === matched) last.text += segment;
    else runs.push({ text: segment, start: index, matched });
  }
  return runs;
}
