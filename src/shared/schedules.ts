import { z } from 'zod';
import type { SessionSummary } from './sessions/summary.ts';
import { PrivateDesktopSpec } from './tasks/desktops.ts';
import { TaskOptions, TaskText } from './tasks/tasks.ts';

const time = z.iso.time({ precision: -1, error: 'expected a time such as 09:30' });

/** By the clock on the wall, in whichever time zone the computer is in at the time. */
export const Timed = z.discriminatedUnion('repeat', [
  z.object({ repeat: z.literal('once'), time, date: z.iso.date('expected a date') }),
  z.object({ repeat: z.literal('daily'), time }),
  /** Monday is 1. */
  z.object({ repeat: z.literal('weekly'), time, days: z.array(z.int().min(1).max(7)).min(1).max(7) }),
  /** A month that lacks the day uses its last. */
  z.object({ repeat: z.literal('monthly'), time, day: z.int().min(1).max(31) }),
]);
export type Timed = z.infer<typeof Timed>;

/** Whenever a file lands in a folder. The routine's `value` gets the file. */
export const Landing = z.object({
  repeat: z.literal('folder'),
  folder: z.string().startsWith('/').max(4096),
  /** Such as `*.pdf, scan*`. Empty for any file. */
  names: z.string().max(300),
  value: z.string(),
});
export type Landing = z.infer<typeof Landing>;

export const When = z.discriminatedUnion('repeat', [...Timed.options, Landing]);
export type When = z.infer<typeof When>;

export const isLanding = (when: When): when is Landing => when.repeat === 'folder';

/** A routine with the person's choices for running it. */
export const Replay = z.object({
  routine: z.string(),
  values: z.record(z.string(), z.string()),
  useModel: z.boolean(),
  options: TaskOptions,
});
export type Replay = z.infer<typeof Replay>;

/** What the person last chose for a routine, in its recording or in a run. It is no part of the routine or its file. */
export const LastChoices = TaskOptions.pick({ approval: true, maxSteps: true, maxCost: true }).extend({
  /** The last one with a sandbox. */
  desktop: PrivateDesktopSpec.optional(),
  useModel: z.boolean(),
});
export type LastChoices = z.infer<typeof LastChoices>;

export const Work = z.union([Replay, z.object({ text: TaskText, options: TaskOptions })]);
export type Work = z.infer<typeof Work>;

/** `at` is when it was due. It is `pending` from being recorded until it is known to be in the queue. */
const ScheduledRun = z.object({
  at: z.number(),
  task: z.string(),
  pending: z.boolean().optional(),
  file: z.string().optional(),
});
type ScheduledRun = z.infer<typeof ScheduledRun>;

/** Skips in a row for one reason are counted together, and `at` is the last of them. */
const Skip = z.object({ at: z.number(), reason: z.string(), count: z.int() });
export type Skip = z.infer<typeof Skip>;

export const Schedule = z.object({
  id: z.string(),
  when: When,
  work: Work,
  paused: z.boolean(),
  /** The date of the next run. Runs are known by their dates, so no change of zone or clock repeats one. */
  due: z.iso.date().nullable(),
  /** When `due` was worked out. */
  plannedAt: z.number(),
  /** The latest of each, oldest first. */
  runs: z.array(ScheduledRun),
  skips: z.array(Skip),
});
export type Schedule = z.infer<typeof Schedule>;

export interface ShownSchedule extends Pick<Schedule, 'id' | 'when' | 'work' | 'paused' | 'skips'> {
  title: string;
  /** Why it could not run as things stand, and what to do. */
  fault?: string;
  /** It is neither paused nor over. */
  active: boolean;
  /** Files that landed while Deskhand was closed or the schedule was paused. */
  held: string[];
  /** Null unless it is active and has a time. */
  next: number | null;
  /** A run has no `session` while it is queued, or if it was cancelled or deleted. */
  runs: (ScheduledRun & { session?: Pick<SessionSummary, 'status' | 'problem'> })[];
}

export interface ScheduleState {
  zone: string;
  /** The date there, so that “tomorrow” in the window becomes “today” at midnight. */
  today: string;
  /** The soonest first. */
  schedules: ShownSchedule[];
}
