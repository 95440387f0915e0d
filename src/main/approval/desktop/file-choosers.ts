import type { Effect, Target } from '../../../shared/actions/effects.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import { pastes, readChords } from './chords.ts';
import { BUTTON, ROW } from './controls.ts';
import { type InputHistory, opens } from './input-history.ts';
import { harmless, type InputVerdict, isField, mayUpload, quote, risky } from './judgement.ts';
import { mentions } from './vocabulary.ts';

type Input = Extract<Effect, { type: 'pointer' | 'keys' | 'text' }>;

const backsOut = ({ role, name }: Target): boolean => BUTTON.test(role) && mentions('dismiss', name);

function mayBeOpen(target: Target): boolean {
  const { readable, role, name, submit } = target;
  return !readable || (BUTTON.test(role) && (submit === undefined ? !backsOut(target) : submit === name));
}

function mayChoose(effect: Input, history: InputHistory): boolean {
  const { target } = effect;
  if (effect.type === 'pointer') {
    if (effect.gesture === 'move' || effect.gesture === 'scroll') return false;
    return (
      mayBeOpen(target) || (opens(effect, history) && (ROW.test(target.role) || target.role === 'unknown'))
    );
  }
  // Space opens the selected file too, but the start of a path brings up a field for the rest of it.
  if (effect.type === 'text')
    return /[\r\n]|\t./.test(effect.text) || (!isField(target) && /^(?![/~]).* /.test(effect.text));
  return readChords(effect.chord).some(
    ({ name, key }) =>
      /alt\+(shift\+)?\w$/.test(name) ||
      (!backsOut(target) && (key === 'Return' || (key === 'space' && !isField(target)))),
  );
}

/** A page has a file as soon as it is chosen. Chromium does not describe its chooser, so any click may be on Open. */
export function judgeFileChooser(effect: Input, history: InputHistory): InputVerdict | undefined {
  const { choosesFileFor = '', readable, role, name, submit, window } = effect.target;
  if (!/^(browser|chat)$/.test(kindOf(choosesFileFor) ?? '') || mentions('save', submit ?? window))
    return undefined;
  if (!mayChoose(effect, history)) return readable ? undefined : harmless('Only looks for a file');
  const file = role === 'table cell' && name ? quote(name) : 'the chosen file';
  return risky(
    'sends',
    `It may attach ${file} to the page in ${quote(choosesFileFor)}, which can upload it at once.`,
  );
}

export function judgeFilePaste(effect: Input, { copiedFiles }: InputHistory): InputVerdict | undefined {
  return copiedFiles &&
    mayUpload(effect.target) &&
    effect.type === 'keys' &&
    readChords(effect.chord).some(pastes)
    ? risky('sends', 'The clipboard may hold files, and pasting them here attaches them.')
    : undefined;
}
