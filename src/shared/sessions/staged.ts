import { z } from 'zod';
import { PictureRef } from '../pictures.ts';

const Version = z.object({
  kind: z.enum(['file', 'folder', 'link', 'other']),
  size: z.number(),
  mode: z.int(),
  picture: PictureRef.optional(),
});

/** A change that waits for the person: to one file, or to all in a folder. */
export const StagedChange = z.object({
  id: z.string(),
  /** Relative to the work folder. One that starts with `~/` is in a named desktop's home. */
  path: z.string(),
  change: z.enum(['made', 'changed', 'deleted']),
  /** Why it waits: it loses what was there, would run or grant access later, or changes permissions. */
  reason: z.enum(['loses', 'runs', 'permissions']).optional(),
  /** The person changed the same file meanwhile. */
  conflict: z.boolean(),
  /** Why it could not be applied. */
  fault: z.string().optional(),
  /** Set when it stands for all that changed in a folder. */
  files: z.int().optional(),
  /** What is in the folder now, and what would be. */
  real: Version.optional(),
  staged: Version.optional(),
  diff: z.string().optional(),
});
export type StagedChange = z.infer<typeof StagedChange>;

export const StagedChanges = z.object({
  rows: z.array(StagedChange),
  more: z.int(),
  /** At the end of a turn, Claude's last words. */
  answer: z.string().optional(),
});
export type StagedChanges = z.infer<typeof StagedChanges>;
