import type { Risk, Span } from '../../../shared/actions/verdicts.ts';
import { type Access, ANY, type Place, type Surroundings } from '../paths.ts';

/** Stands for text that is known only when the command runs. */
export const HIDDEN = '\uFDD1';
/** Stands for any run of folders. */
export const DEEP = ANY + ANY;

/** A word as the program would get it. */
export interface Arg {
  text: string;
  span: Span;
}

/**
 * What must be within reach for a finding to matter: the person's own session, their files, a network,
 * either of the last two, or nothing at all.
 */
export type Scope = 'session' | 'files' | 'network' | 'anything' | 'always';

/** What arrives on standard input. */
export interface Input {
  /** The whole of a here-document or here-string. */
  text?: Arg;
  /** Patterns for the words that the program before it prints. */
  words?: string[];
}

export interface ShellState {
  /** Empty when unknown. */
  cwd: string;
  variables: Map<string, string>;
}

/** One run of a program, and the means to say what it would do. */
export interface Call {
  name: string;
  args: Arg[];
  span: Span;
  input: Input | undefined;
  shell: ShellState;
  surroundings: Surroundings;
  /** Patterns for the paths that it prints, as `find` does. */
  output?: string[];
  ask(risk: Risk, reason: string, scope?: Scope, at?: Arg): void;
  touch(access: Access, path: Arg): void;
  /** Notes an address or a host that it contacts. Unless it `stays` there, it may follow a redirect. */
  fetch(address: Arg, stays: boolean): void;
  locate(path: string): Place;
  assign(name: string, value: string, exported: boolean): void;
  /** Judges a command that this one starts, in a shell of its own unless `shell` is given. */
  run(args: Arg[], shell?: ShellState): void;
  script(source: Arg, parameters: Arg[]): void;
}

export type Judge = (call: Call) => void;
/** Each key is one or more names, separated by spaces. */
export type Programs = Record<string, Judge>;

export const words = (text: string) => text.split(/\s+/).filter(Boolean);
export const isHidden = (text: string) => text.includes(HIDDEN);
export const isExact = (text: string) => !isHidden(text) && !text.includes(ANY);
export const withText = (arg: Arg, text: string): Arg => ({ text, span: arg.span });
export const here = (call: Call, text = '.'): Arg => ({ text, span: call.span });
export const fork = (shell: ShellState): ShellState => ({
  cwd: shell.cwd,
  variables: new Map(shell.variables),
});
export const readable = (text: string) => text.replace(/\uFDD0+/g, '*').replace(/\uFDD1+/g, '…');

export function quoted(text: string): string {
  return `“${readable(text.length > 80 ? `${text.slice(0, 80)}…` : text)}”`;
}

export function byName(programs: Programs): Map<string, Judge> {
  return new Map(
    Object.entries(programs).flatMap(([names, judge]) => words(names).map((name) => [name, judge])),
  );
}
