import type { Effect } from '../../../shared/actions/effects.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import { harmless, type InputVerdict, quote, risky, unknown } from './judgement.ts';

/** The signs by which programs mark a changed document in their title. */
const UNSAVED = /^[*•●]|[*•●]\]?(\s+[-–—]\s|$)/;

/** A program is only asked to close its window. Whatever it then asks is judged as any dialog is. */
export function judgeWindow({ verb, target }: Extract<Effect, { type: 'window' }>): InputVerdict {
  if (verb !== 'close') return harmless('Only arranges a window');
  const { window, program } = target;
  if (UNSAVED.test(window))
    return risky('deletes', `${quote(window)} has unsaved changes, which closing it may discard.`);
  if (/^(editor|calculator)$/.test(kindOf(program) ?? ''))
    return harmless('The program asks before work is lost');
  return unknown(
    `Deskhand cannot tell whether closing ${quote(window || program)} would discard unsaved work, or end something that is running.`,
    'dialog',
  );
}
