import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import type { Surroundings } from '../paths.ts';
import type { InputEffect, InputVerdict } from './judge-input.ts';
import { harmless } from './judgement.ts';

/** Where files are staged, an editor's saving over one loses nothing: the card at the end of the turn asks. */
export function withoutStagedSaves(
  verdict: InputVerdict,
  effect: InputEffect,
  { reach }: Surroundings,
): InputVerdict {
  if (
    !reach.staged ||
    !('target' in effect) ||
    effect.target.url ||
    kindOf(effect.target.program) !== 'editor'
  )
    return verdict;
  const onlySaves =
    verdict.findings.length > 0 && verdict.findings.every(({ risk }) => risk === 'overwrites');
  return onlySaves ? harmless('The file is staged') : verdict;
}
