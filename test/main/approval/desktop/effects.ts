import {
  advanceHistory,
  EMPTY_HISTORY,
  type InputEffect,
  judgeInput,
} from '../../../../src/main/approval/desktop/judge-input.ts';
import type { Effect, Target } from '../../../../src/shared/actions/effects.ts';

type Of<Type> = Extract<Effect, { type: Type }>;

export function click(target: Target, more: Partial<Of<'pointer'>> = {}): Of<'pointer'> {
  return { type: 'pointer', gesture: 'click', button: 'left', count: 1, held: [], target, ...more };
}

export function keys(chord: string, target: Target, repeat = 1): Of<'keys'> {
  return { type: 'keys', chord: chord.split('+'), repeat, target };
}

export function type(text: string, target: Target): Of<'text'> {
  return { type: 'text', text, target };
}

export function inProgram(program: string, role: string, name: string, more: Partial<Target> = {}): Target {
  return { readable: true, role, name, program, window: program, ...more };
}

export function onPage(role: string, name: string, more: Partial<Target> = {}): Target {
  return inProgram('Chromium', role, name, { url: 'https://www.example.com/', window: 'Example', ...more });
}

export function opaque(program: string, more: Partial<Target> = {}): Target {
  return inProgram(program, '', '', { readable: false, ...more });
}

/** Judges the last effect, after the others have run. */
export const judge = (...effects: InputEffect[]) =>
  judgeInput(effects.at(-1)!, effects.slice(0, -1).reduce(advanceHistory, EMPTY_HISTORY));
/** What is known to be risky, or else what is in doubt. */
export const risks = (...effects: InputEffect[]) =>
  judge(...effects).findings.map(({ risk, doubt }) => (doubt ? `${doubt}?` : risk));
export const button = (name: string, more = {}) => onPage('push button', name, more);
