import { z } from 'zod';
import type { Risk } from '../actions/verdicts.ts';

/** What an approval covers, in words for a person. */
export interface Covered {
  steps: { number: number; title: string; detail?: string; risks: Risk[] }[];
  sites: string[];
  secrets: string[];
  connections: string[];
  files: string[];
}

export interface CardValue {
  name: string;
  /** Unset when the rows differ in it, or when it is not known yet. Such a value cannot be fixed. */
  text?: string;
  /** It names files, so fixing it fixes their contents too. */
  isFile: boolean;
  /** Whether it is to vary, unless the person says otherwise. */
  varies: boolean;
  /** Why it may not vary. It completes "It …". */
  locked?: string;
}

/** All that a routine will do that would ask, shown before any of it is done. */
export interface RoutineCard extends Covered {
  id: string;
  name: string;
  place: string;
  /** `rows` holds the first of `count`. */
  batch?: { name: string; count: number; columns: string[]; rows: string[][] };
  values: CardValue[];
  /** Sentences about what will still ask. */
  notes: string[];
  /** Why it cannot be approved from now on. */
  notForGood?: string;
}

export const CardAnswer = z.object({
  card: z.string(),
  scope: z.enum(['batch', 'always']),
  /** With `always`: the values that may vary, in place of those that the card marks. */
  vary: z.array(z.string()).max(200).optional(),
});
export type CardAnswer = z.infer<typeof CardAnswer>;

export interface ListedApproval extends Covered {
  id: string;
  routine: string;
  name: string;
  /** One line on how long it lasts, where, and with which values. */
  terms: string;
}
