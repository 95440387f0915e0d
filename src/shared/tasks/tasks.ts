import { z } from 'zod';
import { ActionKind, ToolKind } from '../actions/actions.ts';
import { Failure } from '../problem.ts';
import { RoutineRun } from '../routines/routines.ts';
import { DesktopSpec, ToolPlace, toolPlaceOf } from './desktops.ts';

export const MAX_TASK_LENGTH = 100_000;

export const TaskText = z
  .string()
  .max(MAX_TASK_LENGTH, `it may have up to ${MAX_TASK_LENGTH} characters; put the rest in a file`)
  .trim()
  .min(1, 'it is empty');

export const ApprovalMode = z.enum(['every', 'risky', 'never']);
export type ApprovalMode = z.infer<typeof ApprovalMode>;

export const KindPolicy = z.enum(['follow', 'ask', 'block']);
export type KindPolicy = z.infer<typeof KindPolicy>;

export const ApprovalSettings = z.object({
  mode: ApprovalMode,
  /** A kind that is left out follows the mode. */
  kinds: z.partialRecord(ActionKind.exclude(['look']), KindPolicy),
});
export type ApprovalSettings = z.infer<typeof ApprovalSettings>;

export const Effort = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);
export type Effort = z.infer<typeof Effort>;

/** The options that the person's settings give defaults for. */
export const TaskDefaults = z.object({
  desktop: DesktopSpec,
  approval: ApprovalSettings,
  /** Whether a second model settles what is unknown. Unset means that it does. */
  reviewer: z.boolean().optional(),
  model: z.string().trim().min(1).max(200),
  effort: Effort,
  maxSteps: z.int().min(1).max(1_000_000),
  /** In US dollars. */
  maxCost: z.number().positive().max(100_000),
  toolsOff: z.array(ToolKind),
  /** `auto` reads frames over the X connection where it can, and uses scrot elsewhere. */
  capture: z.enum(['auto', 'scrot']),
  /** How the pointer is moved and keys are pressed. Unset means `auto`, which is over the X connection. */
  input: z.enum(['auto', 'xdotool']).optional(),
});
export type TaskDefaults = z.infer<typeof TaskDefaults>;

/** Picks them out of settings that have been checked already. */
export function defaultsIn(settings: TaskDefaults): TaskDefaults {
  const names = Object.keys(TaskDefaults.shape) as (keyof TaskDefaults)[];
  return Object.fromEntries(names.map((name) => [name, settings[name]])) as TaskDefaults;
}

export const TaskOptions = TaskDefaults.extend({
  /** An absolute path that the person chose. Without one, the task gets a folder of its own. */
  workFolder: z.string().optional(),
  /** Files to copy into the work folder before the task starts. */
  files: z.array(z.string()).max(1000).optional(),
  /** The names of the connectors that it may use. */
  connectors: z.array(z.string()).max(100).optional(),
  /** For an existing display, in place of that display's setting. */
  toolPlace: ToolPlace.optional(),
  timeoutSeconds: z.number().positive().max(2_000_000).optional(),
  /** The task is a test, and the model must give a verdict. */
  check: z.boolean().optional(),
  /** The task is a replay of this routine. It needs no API key until Claude is needed. */
  routine: RoutineRun.optional(),
  /** The MCP client that started it, by the name that it gave. */
  client: z.string().optional(),
  /** That client makes each call itself, where otherwise it has handed over a task or a routine. */
  clientDrives: z.boolean().optional(),
});
export type TaskOptions = z.infer<typeof TaskOptions>;

/** Who does the work, as the person knows them. */
export const agentOf = (options: TaskOptions | undefined): string =>
  (options?.clientDrives && options.client) || 'Claude';

/** Only the client knows what it was doing, so such a session is neither continued nor run again. */
export function requireKnownTask({ client, clientDrives }: TaskOptions): void {
  if (clientDrives)
    throw new Failure(
      `This session was driven by ${client}, so Deskhand does not know its task.`,
      'Go on in that client, or start a new task.',
    );
}

/** The options that can change in the middle of a session. */
export const OptionChange = TaskOptions.pick({
  approval: true,
  maxSteps: true,
  maxCost: true,
  model: true,
  effort: true,
  files: true,
}).partial();
export type OptionChange = z.infer<typeof OptionChange>;

/** A form that has not been sent. It may be unfinished, so only the page knows the rest of its shape. */
export const LastingDraft = z.looseObject({ text: z.string() });
export type LastingDraft = z.infer<typeof LastingDraft>;

export interface Task {
  /** A new task's session takes this id. A follow-up has the id of the session that it continues. */
  id: string;
  /** Empty for a follow-up that only resumes. */
  text: string;
  options: TaskOptions;
  followUp: boolean;
  createdAt: number;
}

export interface QueuedTask extends Task {
  /** Why it has not started, in words: "Display :1 is busy". */
  waitingFor: string;
}

export interface QueueState {
  paused: boolean;
  tasks: QueuedTask[];
}

/** Where a task's shell, editor and browser act. A private desktop has its own. */
export function toolPlaceFor(
  { desktop, toolPlace }: Pick<TaskOptions, 'desktop' | 'toolPlace'>,
  chosen: Record<string, ToolPlace>,
): ToolPlace {
  return desktop.type === 'private' ? { type: 'here' } : (toolPlace ?? toolPlaceOf(desktop.display, chosen));
}
