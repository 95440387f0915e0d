import { z } from 'zod';
import { Point, Rect } from '../geometry.ts';
import { Hash } from '../pictures.ts';
import { Effect } from './effects.ts';

const INPUT_KINDS = ['click', 'drag', 'scroll', 'move', 'type', 'key'] as const;
/** The tools besides the computer itself. Each can be turned off. */
export const TOOL_KINDS = ['shell', 'files', 'browser', 'memory', 'skills'] as const;

export const ToolKind = z.enum(TOOL_KINDS);
export type ToolKind = z.infer<typeof ToolKind>;

/** The rows of the per-kind approval switch. */
export const GatedKind = z.enum([...INPUT_KINDS, ...TOOL_KINDS, 'connectors']);
export type GatedKind = z.infer<typeof GatedKind>;

/** `look` covers looking, waiting and talking to the person, and never asks. `other` has no row, and follows the mode. */
export const ActionKind = z.enum([...GatedKind.options, 'other', 'look']);
export type ActionKind = z.infer<typeof ActionKind>;

/** Where an action lands, in the pixels of the screenshots that the model is sent. */
export const Mark = z.discriminatedUnion('type', [
  z.object({ type: z.literal('point'), at: Point, outline: Rect.optional() }),
  z.object({ type: z.literal('drag'), from: Point, to: Point }),
  z.object({ type: z.literal('area'), area: Rect }),
]);
export type Mark = z.infer<typeof Mark>;

/** A control as the page's text lists it. `row` holds the words beside it, where it has twins. */
export const Listed = z.strictObject({ kind: z.string(), name: z.string(), row: z.string().optional() });
export type Listed = z.infer<typeof Listed>;

/** An action in words and facts, made before it runs. */
export const Description = z.object({
  kind: ActionKind,
  /** A few words for the timeline: `Click “Send”`. */
  title: z.string(),
  /** One sentence, with no full stop, for the approval card: `Click the button “Send” in Mail`. */
  summary: z.string(),
  /** Where it happens: a program, folder or site. */
  place: z.string().optional(),
  mark: Mark.optional(),
  /** The exact text or command, never shortened. */
  text: z.string().optional(),
  /** The change to a file, as a unified diff. */
  diff: z.string().optional(),
  effect: Effect,
  /** What a replay must find the same, where the input does not name it: a tab's title, the line above an insert. */
  subject: z.string().optional(),
  /** What the call's ref stood for when the model was given it; null if that is not known. */
  listed: Listed.nullable().optional(),
  /** The same for the ref at which a drag ends. */
  listedTo: Listed.nullable().optional(),
  /** A routine must not repeat it. */
  once: z.boolean().optional(),
});
export type Description = z.infer<typeof Description>;

/** What the timeline shows of a result, besides its picture. */
export const ResultView = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('terminal'),
    output: z.string(),
    /** Null when the command was cut off. */
    exitCode: z.int().nullable(),
    /** The whole output, when `output` is clipped. */
    whole: Hash.optional(),
  }),
  z.object({
    type: z.literal('edit'),
    path: z.string(),
    diff: z.string(),
    added: z.int(),
    removed: z.int(),
    /** The file's content before and after. Null means that there was no file. */
    before: Hash.nullable(),
    after: Hash.nullable(),
  }),
  z.object({
    type: z.literal('page'),
    title: z.string(),
    url: z.string(),
    text: z.string().optional(),
    /** The HTTP status, from 400 up, with which the site answered. */
    errorStatus: z.int().optional(),
    /** Why the browser would not send a form. */
    complaint: z.string().optional(),
    /** The field does not hold what was typed, even allowing for a mask. */
    garbled: z.boolean().optional(),
  }),
  z.object({ type: z.literal('text'), text: z.string() }),
]);
export type ResultView = z.infer<typeof ResultView>;
