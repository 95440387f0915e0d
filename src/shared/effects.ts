import { z } from 'zod';
import { Rect } from './geometry.ts';

/** The control that a click would hit or a key would reach. Its names come from the program and can lie. */
export const Target = z.object({
  /** False when only the window is known, because the program does not describe its controls. */
  readable: z.boolean(),
  /** The AT-SPI role name, such as "push button" or "password text". Empty when unreadable. */
  role: z.string(),
  name: z.string(),
  program: z.string(),
  window: z.string(),
  url: z.string().optional(),
  /** In screen pixels of the whole display. */
  bounds: Rect.optional(),
});
export type Target = z.infer<typeof Target>;

/** What an action would do, as facts. The judge reads nothing else about it. */
export const Effect = z.discriminatedUnion('type', [
  /** Looking, waiting, and Deskhand's own bookkeeping. */
  z.object({ type: z.literal('none') }),
  z.object({
    type: z.literal('pointer'),
    gesture: z.enum(['click', 'press', 'release', 'drag', 'scroll', 'move']),
    button: z.enum(['left', 'middle', 'right']),
    count: z.int(),
    /** Keys held meanwhile, named as in a chord. */
    held: z.array(z.string()),
    target: Target,
    /** Where a drag ends. */
    dropTarget: Target.optional(),
  }),
  z.object({
    type: z.literal('keys'),
    /** Modifiers first, in the order ctrl, alt, shift, super; then X keysym names, letters in lower case. */
    chord: z.array(z.string()),
    repeat: z.int(),
    target: Target,
  }),
  z.object({ type: z.literal('text'), text: z.string(), target: Target }),
  z.object({
    type: z.literal('command'),
    shell: z.enum(['bash', 'powershell']),
    command: z.string(),
    cwd: z.string(),
  }),
  z.object({
    type: z.literal('file'),
    operation: z.enum(['read', 'create', 'edit', 'overwrite', 'undo']),
    path: z.string(),
    /** With every link resolved. */
    realPath: z.string(),
  }),
  z.object({ type: z.literal('navigate'), url: z.string() }),
]);
export type Effect = z.infer<typeof Effect>;
