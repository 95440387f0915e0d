import type { Effect, Target } from '../../../shared/actions/effects.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import { sameTarget } from '../../screen/accessibility/same-target.ts';
import { isField, placeOf } from './judgement.ts';
import { EMPTY_LINE, feed, type Line, UNKNOWN_LINE } from './lines.ts';

/** What spans actions. It is plain data, and can be rebuilt by replaying a session's effects. */
export interface InputHistory {
  /** Where a button went down that has not come up yet. */
  readonly pressed?: Target;
  /** Where the last click was, since another one soon after makes a double click. */
  readonly clicked?: Target;
  /** Files have been copied in a file manager, and pasting them into a page attaches them. */
  readonly copiedFiles?: boolean;
  /** What has been typed but not entered, for each terminal, launcher and address bar. */
  readonly lines: readonly { program: string; where: string; line: Line }[];
}

export const EMPTY_HISTORY: InputHistory = { lines: [] };

const REMEMBERED_LINES = 16;

/** Titles change with every command, so terminals are told apart by where they are. */
const whereOf = (target: Target): string =>
  placeOf(target) === 'terminal' ? `${target.bounds?.x},${target.bounds?.y}` : `${placeOf(target)}`;

export function hasLine(target: Target): boolean {
  const place = placeOf(target);
  return place === 'terminal' || place === 'launcher' || place === 'address-bar';
}

export function pendingLine(history: InputHistory, target: Target): Line {
  const lines = history.lines.filter(({ program }) => program === target.program);
  const own = lines.find(({ where }) => where === whereOf(target));
  if (own) return own.line;
  // This may be a window that was left with half a line, and has been moved since.
  return lines.some(({ line }) => line.text !== '' || !line.known) ? UNKNOWN_LINE : EMPTY_LINE;
}

function withLine(history: InputHistory, target: Target, line: Line): InputHistory {
  const entry = { program: target.program, where: whereOf(target), line };
  const others = history.lines.filter((each) => each.program !== entry.program || each.where !== entry.where);
  return { ...history, lines: [...others, entry].slice(-REMEMBERED_LINES) };
}

/** Whether a click is a double one, or may count as the second half of one. */
export function opens(
  { count, target }: Extract<Effect, { type: 'pointer' }>,
  { clicked }: InputHistory,
): boolean {
  return count > 1 || (clicked !== undefined && sameTarget(clicked, target));
}

/** Call it for each action that ran. */
export function advanceHistory(history: InputHistory, effect: Effect): InputHistory {
  if (effect.type === 'keys' || effect.type === 'text') {
    const { target } = effect;
    if (effect.type === 'keys' && /^ctrl\+[cx]$/.test(effect.chord.join('+')) && !hasLine(target))
      return { ...history, copiedFiles: kindOf(target.program) === 'files' && !isField(target) };
    return hasLine(target)
      ? withLine(history, target, feed(pendingLine(history, target), effect).line)
      : history;
  }
  if (effect.type !== 'pointer' || effect.gesture === 'move' || effect.gesture === 'scroll') return history;
  const { gesture, button, target, dropTarget } = effect;
  // Any item of a file manager's menu may be Copy.
  const copies = kindOf(target.program) === 'files' && target.role === 'menu item';
  const next = {
    lines: history.lines,
    ...(copies || history.copiedFiles ? { copiedFiles: true } : {}),
    ...(gesture === 'press' ? { pressed: target } : {}),
    ...(button === 'left' && (gesture === 'click' || gesture === 'release') ? { clicked: target } : {}),
  };
  const landing = dropTarget ?? target;
  if (!hasLine(landing)) return next;
  const source = gesture === 'release' ? (history.pressed ?? target) : target;
  // The middle button pastes, the right one offers to, and a dropped file becomes its name.
  if (button !== 'left' || !hasLine(source)) return withLine(next, landing, UNKNOWN_LINE);
  const place = placeOf(landing);
  if (place === 'address-bar') return withLine(next, landing, EMPTY_LINE);
  // Outside a terminal a click moves the cursor.
  return place === 'launcher' && pendingLine(history, landing).text
    ? withLine(next, landing, UNKNOWN_LINE)
    : next;
}
