import type { Finding } from '../../../shared/actions/verdicts.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import type { InputEffect, InputVerdict } from './judge-input.ts';
import { harmless, isFileManager } from './judgement.ts';

/**
 * Where files are staged, saving over one or deleting it loses nothing: the card at the end of the turn asks. A kept
 * home's logins and settings are not staged, and a file manager can reach those.
 */
export function withoutStagedLosses(
  verdict: InputVerdict,
  effect: InputEffect,
  keptHome: boolean,
): InputVerdict {
  if (!('target' in effect) || effect.target.url || verdict.findings.length === 0) return verdict;
  const manages = !keptHome && isFileManager(effect.target);
  const saves = manages || kindOf(effect.target.program) === 'editor';
  const isStaged = ({ risk }: Finding) => (risk === 'overwrites' && saves) || (risk === 'deletes' && manages);
  return verdict.findings.every(isStaged) ? harmless('The file is staged') : verdict;
}
