import { z } from 'zod';
import { Description, ResultView } from '../actions/actions.ts';
import { Answer, Authority, Finding, Outgoing, Scope } from '../actions/verdicts.ts';
import { Rect } from '../geometry.ts';
import { PictureRef } from '../pictures.ts';
import type { Problem } from '../problem.ts';
import { Mismatch, Remedy, Routine } from '../routines/routines.ts';
import { TaskOptions } from '../tasks/tasks.ts';
import { StagedChanges } from './staged.ts';

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), ...shape });
}

const requestId = z.string().optional();
const remedy = z.enum(['settings', 'no-sandbox']).optional();

export const EndStatus = z.enum(['done', 'failed', 'stopped', 'limit']);
export type EndStatus = z.infer<typeof EndStatus>;

export const PauseReason = z.enum([
  'person',
  'steps',
  'cost',
  'stall',
  'layout',
  'takeover',
  'input',
  'disk',
]);
export type PauseReason = z.infer<typeof PauseReason>;

/** `unknown` means that the step was cut off while it ran, and may or may not have taken effect. */
export const StepOutcome = z.enum(['done', 'failed', 'denied', 'blocked', 'stale', 'skipped', 'unknown']);
export type StepOutcome = z.infer<typeof StepOutcome>;

export const Tokens = z.object({
  input: z.int(),
  output: z.int(),
  cacheRead: z.int(),
  cacheWrite5m: z.int(),
  cacheWrite1h: z.int(),
});
export type Tokens = z.infer<typeof Tokens>;

export const CheckVerdict = z.object({ passed: z.boolean(), evidence: z.string() });
export type CheckVerdict = z.infer<typeof CheckVerdict>;

export const FileChange = z.object({
  /** Relative to the work folder. */
  path: z.string(),
  change: z.enum(['made', 'changed', 'deleted']),
  /** The file that the person dropped, if this is its copy. */
  original: z.string().optional(),
});
export type FileChange = z.infer<typeof FileChange>;

/** A part of a tool's result, as the model gets it. */
export const ResultPart = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('picture'), picture: PictureRef }),
]);
export type ResultPart = z.infer<typeof ResultPart>;

/** A block of the API's, untouched, except that an image's `source` is `{type: "stored", picture}`. */
export const StoredBlock = z.looseObject({ type: z.string() });
export type StoredBlock = z.infer<typeof StoredBlock>;

/** What the person and other programs see of a session. */
export const ShownEventBody = z.discriminatedUnion('type', [
  event('session_started', {
    display: z.string(),
    task: z.string(),
    options: TaskOptions,
    workFolder: z.string(),
  }),
  event('session_resumed', { display: z.string(), workFolder: z.string() }),
  event('options_changed', { options: TaskOptions }),
  /** What the person told Claude after the task itself. */
  event('person_said', { text: z.string() }),
  event('commentary', { text: z.string() }),
  /** A screenshot of Deskhand's own, such as the first. With `after`, it shows what that step left. */
  event('screen_captured', { picture: PictureRef, after: z.int().optional() }),
  event('usage', {
    model: z.string(),
    tokens: Tokens,
    /** In US dollars. Format 1 has null for a model with no listed price. */
    cost: z.number().nullable(),
    /** The price or the count was not known, so the cost errs high. */
    estimated: z.boolean().optional(),
    /** The request was the reviewer's, and no part of the conversation. */
    reviewer: z.boolean().optional(),
    requestId,
  }),
  event('retry_scheduled', { cause: z.string(), attempt: z.int(), until: z.number(), requestId }),
  /** `forClaude` tells it of something that the person did, such as an Undo. */
  event('notice', { level: z.enum(['info', 'warning']), text: z.string(), forClaude: z.string().optional() }),
  event('step_proposed', {
    step: z.int(),
    call: z.string(),
    tool: z.string(),
    input: z.unknown(),
    description: Description,
    /** In a replay, the routine's step that it carries out, counted from 0. */
    routineStep: z.int().optional(),
  }),
  event('approval_requested', {
    id: z.string(),
    /** Unset for a request about the turn as a whole. */
    step: z.int().optional(),
    summary: z.string(),
    /** Why it asks. It is shown in place of the first finding's reason, so it has to say that too. */
    reason: z.string(),
    findings: z.array(Finding),
    /** The screen as it is now, for actions on it. */
    picture: PictureRef.optional(),
    /** What a page is trying to send. It waits for the answer. */
    sends: z.array(Outgoing).optional(),
    /** The host and port that a connection waits for, and the program, if it came from no command. */
    connects: z.object({ address: z.string(), program: z.string().optional() }).optional(),
    /** The titles of the calls that follow in the same reply. */
    next: z.array(z.string()),
    /** Whether an answer may carry other `text`. */
    editable: z.boolean(),
    /** In words, what an answer with `remember` would allow, and for how long it may. */
    offer: z.object({ text: z.string(), scopes: z.array(Scope) }).optional(),
    /** Set when it is about staged files, at the end of a turn. */
    changes: StagedChanges.optional(),
  }),
  event('approval_answered', Answer.shape),
  /** The request ended with no answer, and its step did not run. */
  event('approval_withdrawn', { id: z.string() }),
  /** The intent. It is on disk before the action runs. */
  event('step_started', { step: z.int(), allowed: Authority }),
  event('step_finished', {
    step: z.int(),
    outcome: StepOutcome,
    result: z.array(ResultPart),
    durationMs: z.number(),
    refused: Authority.optional(),
    /** The screen afterwards. */
    picture: PictureRef.optional(),
    /** What changed on it, in the picture's pixels; null when nothing did. */
    changed: Rect.nullable().optional(),
    view: ResultView.optional(),
  }),
  /** Claude waits for the person's words, or for them to take over. */
  event('question_asked', { id: z.string(), question: z.string(), takeover: z.boolean() }),
  event('question_closed', { id: z.string(), reply: z.string().nullable() }),
  event('paused', { reason: PauseReason, message: z.string() }),
  /** `waiting` says whether an approval or a question is still open. */
  event('unpaused', { waiting: z.boolean() }),
  event('files_changed', {
    files: z.array(FileChange),
    more: z.int(),
    /** How many staged changes wait for the person. */
    unapplied: z.int().optional(),
  }),
  event('edit_undone', { step: z.int() }),
  /** The part of the display that screenshots show, where their pixels are not simply the display's own. */
  event('screen_measured', { area: Rect }),
  /** The routine as it was when the replay began. Later changes to it do not reach this session. */
  event('routine_started', {
    routine: Routine,
    /** What the work folder held, for a routine that waits for a new file. */
    present: z.array(z.string()).optional(),
  }),
  /** A step has taken a result, or has found what it checks for. */
  event('routine_read', { index: z.int(), name: z.string().optional(), text: z.string() }),
  event('routine_mismatch', Mismatch.shape),
  /** Claude is given one step of the routine, or all the rest. `brief` is what it is told. */
  event('routine_handover', { index: z.int(), scope: z.enum(['step', 'rest']), brief: z.string() }),
  /** A step that asks Claude is done, the person has had a step left out, or an optional one did not apply. */
  event('routine_step_settled', { index: z.int(), by: z.enum(['claude', 'person', 'condition']) }),
  event('session_ended', {
    status: EndStatus,
    /** With a `problem`, only that in words. */
    answer: z.string(),
    /** Why Deskhand could not go on. A failure with none is Claude's own report. */
    problem: (
      z.object({ cause: z.string(), fix: z.string(), requestId, remedy }) satisfies z.ZodType<Problem>
    ).optional(),
    check: CheckVerdict.optional(),
    /** What a finished replay gives back, by name. */
    outputs: z.record(z.string(), z.string()).optional(),
    /** Set when a replay has stopped at one of its steps. */
    remedies: z.array(Remedy).optional(),
  }),
  /** The owning process died. Whichever process finds that out records it. */
  event('session_interrupted', {}),
]);

/** The exact conversation with the model. */
export const WireEventBody = z.discriminatedUnion('type', [
  /** Everything sent before it is left behind. */
  /** `provider` is unset for Anthropic. */
  event('conversation_started', {
    system: z.string(),
    tools: z.array(z.unknown()),
    provider: z.string().optional(),
  }),
  event('message', { role: z.enum(['user', 'assistant']), content: z.array(StoredBlock) }),
  /** From here on, requests ask the API to drop thinking whose signature no longer fits. */
  event('thinking_unbound', {}),
]);

interface Stamp {
  session: string;
  /** Counts from 1 within the session. Wire events leave gaps among the shown ones. */
  seq: number;
  /** Milliseconds since 1970. */
  at: number;
}

export type ShownEventBody = z.infer<typeof ShownEventBody>;
export type WireEventBody = z.infer<typeof WireEventBody>;
export type EventBody = ShownEventBody | WireEventBody;
export type ShownEvent = ShownEventBody & Stamp;
export type SessionEvent = EventBody & Stamp;
export type EventOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>;
export type BodyOf<Type extends EventBody['type']> = Extract<EventBody, { type: Type }>;

/** Progress that is never stored, because an event will soon hold the whole of it. */
export type LiveUpdate = { session: string } & (
  | { type: 'request_sent' }
  | { type: 'commentary_delta'; text: string }
  | { type: 'output_delta'; step: number; text: string }
);
