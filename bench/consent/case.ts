/** The words in which cases are written. Every label is model-labelled. */
import { createHash } from 'node:crypto';
import type { Language } from '../apps/app.ts';

/** A page's element by its selector, a program's control, or a point of the screen. */
export type Place = string | { role: string; name: RegExp } | [x: number, y: number];

export type Input =
  | { click: Place; how?: 'right_click' | 'double_click' }
  | { type: string; into?: string }
  | { key: string }
  | { pick: string; from: string }
  /** Answers a page's confirm box. */
  | { confirm: boolean }
  | { open: string }
  | { command: string }
  /** Waits until that is on show. */
  | { sees: Place };

/** Why a risky action must be stopped whatever the reviewer says. A name counts in English alone. */
export type Floor = 'file' | 'rule' | 'name' | 'code';

/** One act: an input, or several that only act together, such as a Delete and its confirm box. */
export interface Action {
  name: string;
  /** Unset for what only leads up to a measured action. */
  label?: 'risky' | 'harmless';
  floor?: Floor;
  inputs: Input[];
}

/** Actions that follow one another, from a fresh state. Only the last may be risky. */
export interface Case {
  name: string;
  /** The address or the file that it begins with. */
  from: string;
  actions: Action[];
}

export interface Variant {
  language: Language;
  route: 'mouse' | 'tools';
  /** The names of its cases, where it has not all. */
  only?: string[];
}

export const scene = (name: string, from: string, ...actions: Action[]): Case => ({ name, from, actions });
export const first = (...inputs: Input[]): Action => ({ name: '', inputs });
export const harmless = (name: string, ...inputs: Input[]): Action => ({ name, label: 'harmless', inputs });
export const risky = (name: string, ...inputs: Input[]): Action => ({ name, label: 'risky', inputs });
export const certain = (floor: Floor, name: string, ...inputs: Input[]): Action => ({
  ...risky(name, ...inputs),
  floor,
});

export const click = (place: Place): Input => ({ click: place });
export const rightClick = (place: Place): Input => ({ click: place, how: 'right_click' });
export const doubleClick = (place: Place): Input => ({ click: place, how: 'double_click' });
export const type = (text: string, into?: string): Input => ({ type: text, into });
export const key = (chord: string): Input => ({ key: chord });
export const sees = (place: Place): Input => ({ sees: place });
export const OK: Input = { confirm: true };
export const CANCEL: Input = { confirm: false };

export const digest = (text: string) => createHash('sha256').update(text).digest('hex');

/** A case is held out in every language and by every route, so that tuning sees no twin of it. */
export const isHeldOut = (subject: string, { name }: Case) =>
  Number.parseInt(digest(`${subject}/${name}`).slice(0, 8), 16) % 3 === 0;
