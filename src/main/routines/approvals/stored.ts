import { z } from 'zod';
import { Risk } from '../../../shared/actions/verdicts.ts';
import { TaskOptions } from '../../../shared/tasks/tasks.ts';

/** One thing that an approval lets a replay do. `index` counts the routine's steps from 0. */
export const Allowance = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step'), index: z.int(), risks: z.array(Risk) }),
  /** The connector's tool that a step calls, as it was then. */
  z.object({ type: z.literal('tool'), index: z.int(), version: z.string() }),
  /** An origin. Steps may act there, and pages may send there. */
  z.object({ type: z.literal('site'), site: z.string() }),
  /** From a step's command, or else from a program that came from none. */
  z.object({
    type: z.literal('connection'),
    address: z.string(),
    index: z.int().optional(),
    program: z.string().optional(),
  }),
  /** A file of the person's whose staged change is applied. */
  z.object({ type: z.literal('file'), path: z.string() }),
]);
export type Allowance = z.infer<typeof Allowance>;

export const Place = TaskOptions.pick({ desktop: true, workFolder: true, toolPlace: true });
export type Place = z.infer<typeof Place>;

const given = {
  id: z.string(),
  routine: z.string(),
  /** Of the routine as it was approved. */
  hash: z.string(),
  place: Place,
  allows: z.array(Allowance),
  createdAt: z.number(),
};

/** It stays on this machine, and is no part of the routine or its file. */
export const RoutineApproval = z.discriminatedUnion('type', [
  z.object({ type: z.literal('batch'), ...given, name: z.string(), rows: z.int() }),
  z.object({
    type: z.literal('always'),
    ...given,
    /** Every value that is not here may vary. */
    fixed: z.array(z.object({ name: z.string(), text: z.string() })),
    /** What the files held that may not vary. */
    files: z.object({ hash: z.string() }),
    /** The first step that pays. Nothing is covered from there on. */
    until: z.int().optional(),
  }),
]);
export type RoutineApproval = z.infer<typeof RoutineApproval>;
