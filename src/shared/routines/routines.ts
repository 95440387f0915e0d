import { z } from 'zod';
import { Listed } from '../actions/actions.ts';
import { Target } from '../actions/effects.ts';
import { Point, Rect, Size } from '../geometry.ts';
import { Hash, PictureRef } from '../pictures.ts';

// Edits to a draft are in edits.ts, and a step's words in step-words.ts.

export const ROUTINE_FORMAT = 'deskhand-routine';
export const ROUTINE_VERSION = 2;
export const ROUTINE_EXTENSION = '.routine.json';
const MAX_ROUTINE_STEPS = 2000;
/** The shipped routine's id. It can be run and exported, but not changed or removed. */
export const SAMPLE_ID = 'sample';

const NAME = String.raw`[\p{L}\p{N}_][\p{L}\p{M}\p{N}_-]{0,39}`;

/**
 * Matches `{{value:NAME}}`, `{{result:NAME}}`, `{{folder:work}}`, `{{any}}` in a target, and `{{}}`, which stands for
 * two opening braces. It captures the kind and the name. It is global: use it with `matchAll` or `replace`.
 */
export const SLOT = new RegExp(String.raw`\{\{(?:(value|result|folder):(${NAME})|any|)\}\}`, 'gu');
export const ANY_TEXT = '{{any}}';
export const slotFor = (name: string, kind: 'value' | 'result' = 'value'): string => `{{${kind}:${name}}}`;

const RoutineName = z
  .string()
  .trim()
  .min(1, 'it is empty')
  .max(80, 'it may have up to 80 characters')
  .regex(/^\P{Cc}*$/u, 'it must be one line');

export const ValueName = z
  .string()
  .regex(new RegExp(`^${NAME}$`, 'u'), 'use up to 40 letters, digits, hyphens and underscores');

const Text = z.string().max(500_000);

/** One with no default is required. `example` is what it was in the recording, and is only ever shown. */
export const RoutineValue = z.strictObject({
  name: ValueName,
  /** Text by default. A `file` is copied into the work folder, and its slot is the copy's name. `files` has no slot. */
  kind: z.enum(['text', 'choice', 'file', 'files']).optional(),
  /** All that a choice may be, where that is known. */
  choices: z.array(z.string().max(300)).max(500).optional(),
  /** A few words for whoever gives it. */
  about: z.string().max(300).optional(),
  default: Text.optional(),
  example: Text.optional(),
});
export type RoutineValue = z.infer<typeof RoutineValue>;

export const takesFiles = ({ kind }: RoutineValue): boolean => kind === 'file' || kind === 'files';

/** What a run gives back. Its text holds slots, most often one result. */
export const RoutineOutput = z.strictObject({ name: ValueName, text: Text });
export type RoutineOutput = z.infer<typeof RoutineOutput>;

/** How the screen looked round a target. */
export const Appearance = z.strictObject({
  picture: PictureRef,
  /** Where in it the action lands. */
  at: Point,
  /** Pixels of the display to one of the picture's. */
  zoom: z.number().min(1).max(16),
  /** It is blank or repeats, so it can confirm a place but not find one. */
  plain: z.boolean().optional(),
  /** The control has twins, and only these surroundings tell it from them. */
  decisive: z.boolean().optional(),
});
export type Appearance = z.infer<typeof Appearance>;

/** What a step acts on. */
export const Anchor = z.strictObject({
  ...Target.pick({ readable: true, role: true, name: true, program: true, window: true }).shape,
  ...Target.pick({ url: true, place: true, link: true, dialog: true, submit: true }).shape,
  ...Target.pick({ caption: true, checked: true, editable: true, multiline: true }).shape,
  /** The control's size, or the window's where it cannot be read, and the point within that. */
  size: Size.optional(),
  offset: Point.optional(),
  appearance: Appearance.optional(),
});
export type Anchor = z.infer<typeof Anchor>;

export const Gesture = z.enum([
  'left_click',
  'right_click',
  'middle_click',
  'double_click',
  'triple_click',
  'left_click_drag',
  'mouse_move',
  'left_mouse_down',
  'left_mouse_up',
  'scroll',
]);

function step<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.strictObject({
    type: z.literal(type),
    /** Unique within the routine. */
    id: z.string().min(1).max(40),
    /** The screen before the step, and where on it the target was. */
    screen: z.strictObject({ picture: PictureRef, area: Rect.optional() }).optional(),
    /** Neighbours with the same label are skipped together when the first one's target is not there. */
    optional: z.string().min(1).max(200).optional(),
    ...shape,
  });
}

const InPage = { selector: z.string().optional(), listed: Listed.optional(), target: Anchor };

/** Where a step finds text. */
const Source = {
  /** The page's text or address, the output of the step `of`, a new file's name, or what `tool` shows. */
  from: z.enum(['page', 'address', 'output', 'download', 'look']),
  of: z.string().optional(),
  /** The part of the page. */
  selector: z.string().optional(),
  tool: z.string().optional(),
  input: z.record(z.string(), z.json()).optional(),
  /** The text to find. In a `read`, the step's own result stands where the wanted part is. */
  pattern: z.string().min(1).max(2000),
};

export const RoutineStep = z.discriminatedUnion('type', [
  step('pointer', {
    gesture: Gesture,
    target: Anchor,
    to: Anchor.optional(),
    held: z.string().optional(),
    direction: z.enum(['up', 'down', 'left', 'right']).optional(),
    amount: z.int().min(1).optional(),
  }),
  step('type', { text: Text.min(1), target: Anchor }),
  step('key', {
    keys: z.string().min(1),
    repeat: z.int().min(1).optional(),
    seconds: z.number().min(0).optional(),
    target: Anchor,
  }),
  step('command', {
    command: Text.min(1),
    exitCode: z.int(),
    folder: z.string().optional(),
    /** Unset for the shell that keeps its state between commands. */
    shell: z.enum(['bash', 'powershell']).optional(),
    seconds: z.number().optional(),
    restart: z.boolean().optional(),
    /** It runs with the screen and credential files. */
    desktop: z.boolean().optional(),
  }),
  step('write', { path: z.string(), text: Text, create: z.boolean().optional() }),
  step('replace', { path: z.string(), old: Text, text: Text }),
  /** `after` is the line that the text went under. */
  step('insert', { path: z.string(), line: z.int().min(0), after: Text.optional(), text: Text }),
  step('undo', { path: z.string() }),
  step('open', { url: z.string(), newTab: z.boolean().optional() }),
  step('page_click', { ...InPage, text: z.string().optional(), how: z.enum(['double', 'right']).optional() }),
  /** `garbled` says that the field did not keep the text in the recording either, as one for tags does not. */
  step('page_type', {
    ...InPage,
    text: Text,
    clear: z.boolean().optional(),
    garbled: z.boolean().optional(),
  }),
  /** Any other tool's call that is aimed at a page or its controls. `to` is where a drag ends. */
  step('page_call', {
    tool: z.string().min(1),
    input: z.record(z.string(), z.json()),
    listed: Listed.optional(),
    target: Anchor,
    listedTo: Listed.optional(),
    to: Anchor.optional(),
  }),
  step('tab', { verb: z.enum(['switch', 'close']), index: z.int().min(0).optional(), title: z.string() }),
  step('wait', { seconds: z.number().min(0).max(300) }),
  /** A call to a tool that has no kind of step of its own. */
  step('call', { tool: z.string().min(1), input: z.record(z.string(), z.json()), subject: Text.optional() }),
  /** Without `pick`, all matches must agree. */
  step('read', {
    name: ValueName,
    ...Source,
    pick: z.enum(['first', 'last']).optional(),
    example: Text.optional(),
  }),
  step('check', Source),
  /** Claude does this one step, and then the replay goes on. */
  step('ask', { instruction: Text.min(1) }),
]);
export type RoutineStep = z.infer<typeof RoutineStep>;
export type StepOf<Type extends RoutineStep['type']> = Extract<RoutineStep, { type: Type }>;
export type Reading = StepOf<'read' | 'check'>;
/** A step that is one call to a tool. */
export type Act = Exclude<RoutineStep, { type: 'ask' | 'read' | 'check' }>;

export const isReading = (step: RoutineStep): step is Reading =>
  step.type === 'read' || step.type === 'check';
export const isAct = (step: RoutineStep): step is Act => step.type !== 'ask' && !isReading(step);

export const Routine = z.strictObject({
  name: RoutineName,
  /** The task as it was given. Claude gets it at a handover. */
  goal: z.string().trim().min(1, 'it is empty').max(90_000),
  values: z.array(RoutineValue).max(200),
  steps: z.array(RoutineStep).min(1, 'there are none').max(MAX_ROUTINE_STEPS),
  outputs: z.array(RoutineOutput).max(200).optional(),
  /** As `--display` and `--network` would say it. It is only ever shown, as a suggestion. */
  recordedWith: z
    .strictObject({ display: z.string().max(300), network: z.string().max(60_000).optional() })
    .optional(),
});
export type Routine = z.infer<typeof Routine>;

/** The file. It has no place for a secret's value, a rule or an approval mode, and unknown fields are refused. */
export const RoutineFile = z.strictObject({
  format: z.literal(ROUTINE_FORMAT),
  version: z.literal([1, ROUTINE_VERSION]),
  ...Routine.shape,
  /** In base64, by hash. */
  pictures: z.record(Hash, z.base64()).default({}),
});
export type RoutineFile = z.infer<typeof RoutineFile>;

export const SavedRoutine = Routine.extend({ id: z.string(), savedAt: z.number() });
export type SavedRoutine = z.infer<typeof SavedRoutine>;

/** `keep` is the person's word that it really is the same every time. */
export const Resolution = z.enum(['value', 'ask', 'keep']);
export type Resolution = z.infer<typeof Resolution>;

/** Something that Claude may have taken from the screen. A draft cannot be saved while it has one. */
export const Flag = z.object({
  id: z.string(),
  kind: z.enum(['value', 'choice']),
  /** The ids of the steps that use it. */
  steps: z.array(z.string()),
  /** The value, or the name of what was chosen. Empty where no one text could be a value. */
  text: z.string(),
  /** With no `text`: the words in doubt. The flag goes once none of them is left. */
  words: z.array(z.string()).optional(),
  /** A sentence for the person. */
  reason: z.string(),
  /** A name for the value that it could become. */
  suggestedName: z.string(),
  /** The best first. */
  resolutions: z.array(Resolution),
});
export type Flag = z.infer<typeof Flag>;

/** A routine under review. Nothing runs until `core.routines.save` has taken it. */
export const RoutineDraft = z.object({
  ...Routine.shape,
  name: z.string(),
  steps: z.array(RoutineStep),
  flags: z.array(Flag),
  origin: z.enum(['session', 'import', 'update', 'saved']),
  /** The id of the saved routine that it will replace. */
  replaces: z.string().optional(),
  /** The session that a new routine is made from. */
  session: z.string().optional(),
  /** Whether a model has drafted it. */
  byModel: z.boolean().optional(),
  /** Sentences about what was left out or changed. */
  notes: z.array(z.string()),
});
export type RoutineDraft = z.infer<typeof RoutineDraft>;

/** What makes a task a replay. */
export const RoutineRun = z.object({
  id: z.string(),
  name: z.string(),
  values: z.record(z.string(), Text),
  /** Set when the values are those of this row of a table. */
  row: z.int().optional(),
  /** Whether Claude may do the steps that ask for it, and take over at a mismatch. */
  useModel: z.boolean(),
  /** The key of the batch whose approval may cover it. */
  batch: z.string().optional(),
  /** A task set it off, so it inherits no approval. */
  byTask: z.boolean().optional(),
  /** How long a step waits for its target; 15 by default. */
  waitSeconds: z.number().positive().max(3600).optional(),
});
export type RoutineRun = z.infer<typeof RoutineRun>;

export const Mismatch = z.object({
  /** Of the routine's step, counted from 0. */
  index: z.int(),
  title: z.string(),
  /** Each completes "Expected …" and "Found …", with no full stop. */
  expected: z.string(),
  found: z.string(),
  expectedPicture: PictureRef.optional(),
  /** Where the target was in that picture. */
  expectedArea: Rect.optional(),
  actualPicture: PictureRef.optional(),
});
export type Mismatch = z.infer<typeof Mismatch>;

/** A way to go on with a replay that has stopped, with no model: resuming as it is, or with that one word. */
export const Remedy = z.enum(['resume', 'repeat', 'skip']);
export type Remedy = z.infer<typeof Remedy>;

/** A follow-up of just one of these words settles a step whose outcome is in doubt, with no model. */
export function replayWord(message: string): 'skip' | 'repeat' | undefined {
  const word = message.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  return word === 'skip' || word === 'repeat' ? word : undefined;
}
