import { problemOf, problemText } from '../../../shared/problem.ts';
import type { BodyOf } from '../../../shared/sessions/events.ts';
import { lstatSync } from '../../util/disk.ts';
import { changedFiles } from '../work/changes.ts';
import { isWorkArea } from '../work/records.ts';
import { below } from '../work/tree.ts';
import { layerFolder, newLedger, readLedger } from './ledger.ts';
import { isInUse, type Staging, settle, stagedAreas } from './settle.ts';

export function setAsideNotice(folder: string): BodyOf<'notice'> {
  return { type: 'notice', level: 'info', text: `What you had saved yourself is in ${folder}.` };
}

/**
 * Applies what needs no answer, and gives the events that say how the files stand. With nothing to say it gives
 * none, unless an earlier list is to be replaced. It never rejects.
 */
export async function filesChanged(
  staging: Staging,
  replaces: boolean,
): Promise<(BodyOf<'notice'> | BodyOf<'files_changed'>)[]> {
  const notices: BodyOf<'notice'>[] = [];
  const unapplied = await settle(staging).then(
    ({ waiting, setAside }) => {
      if (setAside) notices.push(setAsideNotice(setAside));
      return waiting.length;
    },
    // How many there are is not known, but the task must not count as settled.
    (error: unknown) =>
      notices.push({ type: 'notice', level: 'warning', text: problemText(problemOf(error)) }),
  );
  const listed = await changedFiles(staging.paths, staging.session).catch(() => ({ files: [], more: 0 }));
  if (!replaces && listed.files.length + unapplied === 0) return notices;
  return [...notices, { type: 'files_changed', ...listed, ...(unapplied > 0 && { unapplied }) }];
}

/**
 * Tells whether the task would not see a file of this raw name at the top of the work folder. During a turn,
 * `any` part of the layer hides one. Before a turn, only what is `waiting` does.
 */
export function stagedNames(staging: Staging, which: 'any' | 'waiting'): (name: string) => boolean {
  return (name) => {
    const area = stagedAreas(staging).find(isWorkArea);
    const ledger = area && readLedger(area);
    if (!ledger || (which === 'waiting' && !ledger.waiting.has(name))) return false;
    return !!lstatSync(below(layerFolder(area, ledger.layer), name), { throwIfNoEntry: false });
  };
}

/** A record that cannot be read counts as having some. */
export function hasStagedFiles(staging: Pick<Staging, 'paths' | 'session'>): boolean {
  try {
    return stagedAreas(staging).some((area) => isInUse(area, readLedger(area) ?? newLedger()));
  } catch {
    return true;
  }
}
