import type { ErrorFields } from './refusal.ts';

export type Part =
  | { kind: 'text' | 'think'; text: string }
  | { kind: 'computer' | 'tool'; name: string; input: any }
  | { kind: 'block'; block: any };

/** `start`: before any byte. `middle`: inside the first block with content. `end`: after the last block. */
export type Point = 'start' | 'middle' | 'end';

export interface Reply {
  parts: Part[];
  stopReason: string;
  stopDetails?: object;
  error?: ErrorFields & { status: number };
  fault?: { how: 'error' | 'reset' | 'end'; at: Point; type: string };
  /** Stands for a gateway that alters the stream. It gives the events to send in place of each. */
  tamper?(event: any): object[];
  hold?: { at: Point; arrive(): void; released: Promise<void> };
}

const toPart = (part: Part | string): Part =>
  typeof part === 'string' ? { kind: 'text', text: part } : part;

/** A computer action, sent in the toolset's form or the older one, whichever the request declares. */
export const computer = (name: string, input: any = {}): Part => ({ kind: 'computer', name, input });
export const tool = (name: string, input: any = {}): Part => ({ kind: 'tool', name, input });
/** Commentary: a thinking block, empty unless the request asks to see it, or text when thinking is off. */
export const think = (text: string): Part => ({ kind: 'think', text });
/** Any other content block, sent as it is. */
export const block = (content: object): Part => ({ kind: 'block', block: content });

/**
 * A reply with any stop reason. A string is a text block, and no parts give empty content. With
 * `max_tokens`, the input of a final call to a tool outside the toolset is cut short.
 */
export function stopWith(stopReason: string, ...parts: (Part | string)[]): Reply {
  const reply = { stopReason, parts: parts.map(toPart) };
  const refusal = { type: 'refusal', category: null, explanation: null };
  return stopReason === 'refusal' ? { ...reply, stopDetails: refusal } : reply;
}

export const say = (...parts: (Part | string)[]) => stopWith('end_turn', ...parts);
export const calls = (...parts: (Part | string)[]) => stopWith('tool_use', ...parts);

/** The reviewer's answer. */
export const verdict = (word: string, risks: string[] = [], reason = `It looks ${word}.`) =>
  say(JSON.stringify({ verdict: word, risks, reason }));

export function refuse(category: string | null, explanation: string | null, ...parts: (Part | string)[]) {
  return { ...stopWith('refusal', ...parts), stopDetails: { type: 'refusal', category, explanation } };
}

/** An HTTP error. Its type follows from the status unless given. */
export function fail(status: number, fields: ErrorFields = {}): Reply {
  return { ...say(), error: { status, ...fields } };
}

/** Breaks the stream with an `error` event, a connection `reset`, or a clean `end` before message_stop. */
export function broken(
  how: 'error' | 'reset' | 'end',
  reply = say('This reply never ends.'),
  { at = 'end' as Point, type = 'overloaded_error' } = {},
): Reply {
  return { ...reply, fault: { how, at, type } };
}

/** `npx playwright` loads this file on the system's Node, which may lack `Promise.withResolvers`. */
function latch() {
  let resolve!: () => void;
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** Stops at a point until `release()`. `reached` settles when the stream gets there. */
export function held(reply: Reply, { at = 'end' as Point } = {}) {
  const arrival = latch();
  const release = latch();
  const hold = { at, arrive: arrival.resolve, released: release.promise };
  return { ...reply, hold, reached: arrival.promise, release: release.resolve };
}

/** Goes silent until the client gives up. */
export function stalled(reply = say('This reply never ends.'), { at = 'middle' as Point } = {}) {
  return held(reply, { at });
}
