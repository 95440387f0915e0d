import type { Effect } from '../../../shared/actions/effects.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import { readChords } from './chords.ts';
import { type InputVerdict, risky } from './judgement.ts';
import { mentions } from './vocabulary.ts';

type Input = Extract<Effect, { type: 'pointer' | 'keys' | 'text' }>;

const SETTING = /^(combo box|(check |radio )?menu item|check box|radio button|switch|text|entry)$/;

function changesValue(effect: Input): boolean {
  const { role } = effect.target;
  if (effect.type === 'text') return true;
  if (effect.type === 'keys') {
    // In an open list the arrows only move; on a closed one they choose.
    const passing = role.endsWith('menu item') ? /^(|Tab|Escape|Up|Down|Home|End)$/ : /^(|Tab|Escape)$/;
    return readChords(effect.chord).some(({ key }) => !passing.test(key));
  }
  if (effect.gesture === 'move') return false;
  // A click only opens a list or places the cursor, but the wheel turns a closed list, and a drag opens it and chooses.
  if (effect.gesture === 'drag' && role === 'combo box') return true;
  return effect.gesture === 'scroll' ? role === 'combo box' : !/^(combo box|text|entry)$/.test(role);
}

/** Some file managers apply a choice on the Permissions tab at once, so the choice asks and not the OK after it. */
export function judgeFilePermission(effect: Input): InputVerdict | undefined {
  const { program, tab, role } = effect.target;
  if (kindOf(program) !== 'files' || !mentions('permissions', tab) || !SETTING.test(role)) return undefined;
  return changesValue(effect)
    ? risky('account', 'It changes who may read, change or run a file.')
    : undefined;
}
