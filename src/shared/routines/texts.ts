import { SECRET_PLACEHOLDER } from '../secrets.ts';
import { escapePattern } from '../text.ts';
import { CONNECTOR_TOOL, mapArguments } from './connector-steps.ts';
import { type Anchor, type RoutineStep, SLOT } from './routines.ts';

/** What a step puts in, what it picks out by name or by selector, and what it expects to find round about. */
export type TextUse = 'input' | 'choice' | 'selector' | 'context';
/** `key` is the name of the field that holds the text. */
type Change = (text: string, use: TextUse, key: string) => string;

const INPUTS = ['text', 'command', 'path', 'old', 'url', 'folder', 'instruction'];

function mapFields<T extends object>(from: T, uses: Record<string, TextUse>, change: Change): T {
  const changed = Object.entries(from).map(([key, value]) => {
    const use = uses[key];
    return [key, use && typeof value === 'string' ? change(value, use, key) : value];
  });
  return Object.fromEntries(changed);
}

/** These say how a tool acts, and are never data. */
const SETTINGS = /^(keys|direction|action|format)$/;
export const isSelector = (tool: string | undefined, key: string): boolean =>
  key === 'selector' || (key === 'to' && tool === 'browser_drag');

/** A tool's input with each of its texts changed, at any depth. `key` is the name of the nearest field. */
export function mapInput<T>(json: T, change: (text: string, key: string) => string, key = ''): T {
  if (typeof json === 'string') return (SETTINGS.test(key) ? json : change(json, key)) as T;
  if (Array.isArray(json)) return json.map((item) => mapInput(item, change, key)) as T;
  if (typeof json !== 'object' || json === null) return json;
  return Object.fromEntries(
    Object.entries(json).map(([name, item]) => [name, mapInput(item, change, name)]),
  ) as T;
}

const all = (keys: string[], use: TextUse) => Object.fromEntries(keys.map((key) => [key, use]));

/** The step with each of its texts that may hold a slot changed. */
export function mapTexts(step: RoutineStep, change: Change): RoutineStep {
  const picks = step.type === 'pointer' || step.type === 'page_click' || step.type === 'page_call';
  const named = all(['name', 'caption', 'row'], picks ? 'choice' : 'context');
  const anchor = (from: Anchor): Anchor =>
    mapFields(from, { ...all(['window', 'url', 'link', 'dialog', 'submit'], 'context'), ...named }, change);
  const own = {
    ...all(INPUTS, picks ? 'choice' : 'input'),
    ...all(['title', 'after', 'subject', 'pattern'], 'context'),
    ...all(['selector'], 'selector'),
  };
  const next = mapFields(step, own, change);
  if ('target' in next) next.target = anchor(next.target);
  if ('to' in next && next.to) next.to = anchor(next.to);
  if ('listed' in next && next.listed) next.listed = mapFields(next.listed, named, change);
  if ('listedTo' in next && next.listedTo) next.listedTo = mapFields(next.listedTo, named, change);
  if (next.type === 'call' && next.tool === CONNECTOR_TOOL)
    next.input = mapArguments(next.input, (text) => change(text, 'input', 'input'));
  else if ('input' in next && next.input)
    next.input = mapInput(next.input, (text, key) =>
      change(text, isSelector(next.tool, key) ? 'selector' : 'input', key),
    );
  return next;
}

export function textsOf(step: RoutineStep, ...uses: TextUse[]): string[] {
  return fieldsOf(step).flatMap(({ text, use }) => (uses.length === 0 || uses.includes(use) ? text : []));
}

/** The names of the values, or of the results, in a text. */
export function slotNamesIn(text: string, wanted: 'value' | 'result'): string[] {
  return [...text.matchAll(SLOT)].flatMap(([, kind, name]) => (kind === wanted && name ? [name] : []));
}

/** Where the first value or result stands in a text, or -1. */
export const varyingAt = (text: string): number => text.search(/\{\{(value|result):/);

/** Makes recorded text stand for itself, even where it looks like a slot. */
export function literal(text: string): string {
  return text.replace(SLOT, (slot) => `{{}}${slot.slice(2)}`);
}

/** Scripts that are written without spaces have no edges to their words. */
const WORD_LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]`;

/** Where a text stands as whole words, and not inside a slot or a secret's placeholder. */
export function findWords(within: string, text: string): number[] {
  if (!text || !within.includes(text)) return [];
  const before = new RegExp(`^${WORD_LETTER}`, 'u').test(text) ? `(?<!${WORD_LETTER})` : '';
  const after = new RegExp(`${WORD_LETTER}$`, 'u').test(text) ? `(?!${WORD_LETTER})` : '';
  // Nor is one part of a number or an address, such as 12.50 or 10.0.0.1, a word.
  const [joined, joins] = [/^\d/.test(text) ? '(?<!\\d[.,])' : '', /\d$/.test(text) ? '(?![.,]\\d)' : ''];
  const words = `(${joined}${before}${escapePattern(text)}${after}${joins})`;
  const pattern = new RegExp(`${words}|${SLOT.source}|${SECRET_PLACEHOLDER.source}`, 'gu');
  return [...within.matchAll(pattern)].flatMap(({ 1: found, index }) => (found === undefined ? [] : index));
}

/** `starts` are in order. */
export function replaceAt(within: string, starts: number[], length: number, replacement: string): string {
  return starts.reduceRight((rest, at) => rest.slice(0, at) + replacement + rest.slice(at + length), within);
}

export function replaceWords(within: string, text: string, replacement: string): string {
  return replaceAt(within, findWords(within, text), text.length, replacement);
}

/** The step with one of its texts changed. `field` counts as `fieldsOf` lists them. */
export function withText(step: RoutineStep, field: number, change: (text: string) => string): RoutineStep {
  let count = 0;
  return mapTexts(step, (text) => (count++ === field ? change(text) : text));
}

export function fieldsOf(step: RoutineStep): { field: number; key: string; text: string; use: TextUse }[] {
  const fields: ReturnType<typeof fieldsOf> = [];
  mapTexts(step, (text, use, key) => {
    fields.push({ field: fields.length, key, text, use });
    return text;
  });
  return fields;
}

/** A text this short turns up in titles and names by chance. */
export const isTelling = (text: string): boolean => text.length > 2;

/** Fills in the slots that `lookUp` knows. `at` is the slot's place in the text. */
export function fillSlots(
  text: string,
  lookUp: (kind: string, name: string, at: number) => string | undefined,
): string {
  return text.replace(SLOT, (slot, kind = 'any', name = '', at) =>
    slot === '{{}}' ? '{{' : (lookUp(kind, name, at) ?? slot),
  );
}
