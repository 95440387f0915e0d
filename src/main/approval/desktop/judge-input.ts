import type { Effect } from '../../../shared/actions/effects.ts';
import { judgeAddress } from './addresses.ts';
import { onlyMoves, readChords } from './chords.ts';
import { judgeLineInput } from './command-lines.ts';
import { judgeFileChooser, judgeFilePaste } from './file-choosers.ts';
import { hasLine, type InputHistory } from './input-history.ts';
import { harmless, type InputVerdict, isManagersMenu, MENU_ENTRY, placeOf } from './judgement.ts';
import { judgeKeys, judgeSessionKeys, judgeText } from './keyboard.ts';
import { judgePointer } from './pointer.ts';
import { judgeWindow } from './windows.ts';

export { advanceHistory, EMPTY_HISTORY, type InputHistory } from './input-history.ts';
export type { InputVerdict } from './judgement.ts';

export type InputEffect = Extract<Effect, { type: 'pointer' | 'keys' | 'text' | 'navigate' | 'window' }>;

/** Whether a click, a key, typed text or an address needs asking about, and why. */
export function judgeInput(
  effect: InputEffect,
  history: InputHistory,
  personsWords?: readonly string[],
): InputVerdict {
  if (effect.type === 'navigate') return judgeAddress(effect.url, personsWords);
  if (effect.type === 'window') return judgeWindow(effect);
  const session = effect.type === 'keys' ? judgeSessionKeys(effect.chord) : undefined;
  if (session) return session;
  const chosen = judgeFileChooser(effect, history) ?? judgeFilePaste(effect, history);
  if (chosen) return chosen;
  if (effect.type === 'pointer') return judgePointer(effect, history);
  if (isManagersMenu(effect.target) && (effect.type === 'text' || !readChords(effect.chord).every(onlyMoves)))
    return MENU_ENTRY;
  if (placeOf(effect.target) === 'window-manager') return harmless('Reaches only the window manager');
  if (hasLine(effect.target)) return judgeLineInput(effect, history);
  return effect.type === 'keys' ? judgeKeys(effect) : judgeText(effect);
}
