import { join } from 'node:path';
import { Failure, messageOf } from '../../../shared/problem.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';
import { existsSync, readdirSync } from '../../util/disk.ts';
import { tryLock, waitForLock } from '../../util/lock.ts';
import type { Paths } from '../../util/paths.ts';
import { readBaseline } from '../work/baseline.ts';
import { SetAside } from '../work/placing.ts';
import { type Area, areasOf, isWorkArea, readRecord, recordFolder } from '../work/records.ts';
import { reopen } from '../work/tidy.ts';
import { type Entry, readable } from '../work/tree.ts';
import { applyChanges } from './applying.ts';
import { compare, type Difference } from './compare.ts';
import { renewLayer } from './layers.ts';
import { DISCARDED, type Ledger, layerFolder, lookOf, readLedger, stampOf, writeLedger } from './ledger.ts';
import { keepSaves, releaseSaves, savedByPerson } from './saves.ts';
import { type Change, foldersAbove, isFile, type Row, rowOf, sortChanges } from './sorting.ts';

/** A session whose files may be staged. */
export interface Staging {
  paths: Paths;
  session: string;
  /** What the copies of earlier versions must not hold in clear. */
  secrets: SecretSet;
  /** Gives the test for what the person's rules block. A sandbox cannot hide such a path before it exists. */
  blocks?(): Promise<(path: string, home?: string) => boolean>;
  /** Called when the files may have changed between two turns. */
  onChange?(): Promise<void>;
}

/** A row that waits for the person. */
export interface Held extends Row {
  area: Area;
  layer: string;
  conflict: boolean;
  /** Why it could not be applied. */
  fault?: string;
}

export type Choice = (row: Held) => 'apply' | 'discard' | undefined;

export interface Settlement {
  waiting: Held[];
  /** Of the rows that were chosen, or that the person had saved. */
  applied: Held[];
  discarded: Held[];
  /** Where the files are that the person had saved, and that were discarded or that the task wrote over. */
  setAside?: string;
  /** A mounted layer no longer shows the folder as it is. */
  stale: boolean;
}

export const mountLock = ({ paths, session }: Staging): string =>
  join(recordFolder(paths.data, session), 'mounted');

export function stagedAreas({ paths, session }: Pick<Staging, 'paths' | 'session'>): Area[] {
  return areasOf(paths.data, session).filter((area) => existsSync(join(area.records, 'staged.json')));
}

export function isInUse(area: Area, ledger: Ledger): boolean {
  return ledger.settled.size > 0 || readdirSync(layerFolder(area, ledger.layer)).length > 0;
}

/** Only one piece of work at a time, in any process, reads and writes a session's ledgers. */
export async function exclusively<T>({ paths, session }: Staging, work: () => Promise<T>): Promise<T> {
  const lock = await waitForLock(join(recordFolder(paths.data, session), 'settling'));
  return work().finally(() => lock.release());
}

/** Applies what needs no answer, does with each other row as `choose` says, and gives what is left. */
export async function settle(staging: Staging, choose?: Choice): Promise<Settlement> {
  if (stagedAreas(staging).length === 0) return { waiting: [], applied: [], discarded: [], stale: false };
  return exclusively(staging, async () => {
    const lock = tryLock(mountLock(staging));
    return settleAreas(staging, { mounted: !lock, renew: lock ? 'if-done' : 'never' }, choose).finally(() =>
      lock?.release(),
    );
  });
}

interface State {
  /** Whether the layers have been mounted since they were last renewed, by a process that is still there. */
  mounted: boolean;
  /** Renewing gives the rows that wait other ids. */
  renew: 'never' | 'if-done' | 'always';
}

export async function settleAreas(staging: Staging, state: State, choose?: Choice): Promise<Settlement> {
  const result: Settlement = { waiting: [], applied: [], discarded: [], stale: false };
  const record = readRecord(staging.paths.data, staging.session);
  try {
    for (const area of stagedAreas(staging)) {
      const ledger = readLedger(area);
      if (!ledger || !record || (!isInUse(area, ledger) && ledger.visits.length === 0)) continue;
      if (isWorkArea(area)) reopen(record);
      await settleArea({ staging, area, ledger, result }, state, choose);
    }
  } catch (cause) {
    if (cause instanceof Failure) throw cause;
    throw new Failure(
      `The staged changes could not be settled (${messageOf(cause)}).`,
      `They are still there. Put that right, and run “deskhand changes ${staging.session}”.`,
      { cause },
    );
  }
  return result;
}

interface Work {
  staging: Staging;
  area: Area;
  ledger: Ledger;
  result: Settlement;
}

async function settleArea(work: Work, { mounted, renew }: State, choose?: Choice): Promise<void> {
  const { staging, area, ledger, result } = work;
  const layer = layerFolder(area, ledger.layer);
  const { differences, stale } = await compare(area, ledger, mounted);
  if (!existsSync(area.root) && differences.length + ledger.settled.size > 0)
    throw new Error(`${area.root} is not there`);
  const dropped = isWorkArea(area) ? readBaseline(staging.paths, staging.session).dropped : undefined;
  const isOwn = (path: string, entry: Entry): boolean =>
    [ledger.own.get(path), lookOf(dropped?.get(path))].includes(lookOf(entry));
  const sorted = await sortChanges(area, ledger, differences, isOwn);
  // As rows, they can be discarded.
  const blocked = await blockedAmong(
    [...sorted.free, ...sorted.rows.flatMap(({ changes }) => changes)],
    work,
  );
  const free = sorted.free.filter((change) => !blocked.has(change));
  const rows = [
    ...sorted.rows,
    ...sorted.free.flatMap((change) => (blocked.has(change) ? rowOf(area, change.path, [change]) : [])),
  ];
  const isBlocked = (row: Row): boolean => row.changes.some((change) => blocked.has(change));

  const saves = savedByPerson(ledger, differences, renew === 'never');
  const isSave = ({ path, concern, conflict }: Change): boolean =>
    !concern || (concern === 'loses' && !conflict && !!saves.get(path)?.alone);
  const hold = (row: Row, fault?: string): Held => {
    return { ...row, area, layer, fault, conflict: row.changes.some(({ conflict }) => conflict) };
  };
  const chosen = Map.groupBy(
    rows.map((row) => hold(row, isBlocked(row) ? 'a rule of yours blocks this path' : undefined)),
    (row) => {
      if (row.fault) return choose?.(row) === 'discard' ? 'discard' : undefined;
      return row.changes.every(isSave) ? 'apply' : choose?.(row);
    },
  );
  const [applying = [], discarding = [], waiting = []] = (['apply', 'discard', undefined] as const).map(
    (key) => chosen.get(key),
  );

  // A folder's removal is no row of its own. It waits for as long as anything in the folder does.
  const isRemoval = ({ staged, real, concern }: Change): boolean => !staged && !isFile(real) && !concern;
  const [awaited, kept] = [foldersOf(waiting), foldersOf(discarding)];
  const tried = [...free, ...applying.flatMap(({ changes }) => changes)];
  const removals = tried.filter(isRemoval);
  const faults = await applyChanges(
    area,
    ledger,
    tried.filter((change) => !isRemoval(change) || !(awaited.has(change.path) || kept.has(change.path))),
    staging.secrets,
  );
  const failed = (change: Change): boolean => faults.has(change) && !isRemoval(change);
  for (const row of [
    ...applying,
    ...free.filter(failed).map((change) => hold(rowOf(area, change.path, [change]))),
  ]) {
    const left = row.changes.filter(failed);
    if (left[0]) waiting.push(hold(rowOf(area, row.path, left), faults.get(left[0])));
    else result.applied.push(row);
  }

  const stillAwaited = foldersOf(waiting);
  const lingering = removals.filter(({ path }) => ledger.waiting.has(path));
  const mayYetGo = ({ path }: Change): boolean => stillAwaited.has(path) && !kept.has(path);
  const givenUp = [...differencesOf(discarding), ...lingering.filter((change) => !mayYetGo(change))];
  await keepSaves(area, ledger, layer, saves.values());
  for (const { path, staged } of givenUp) {
    ledger.settled.set(path, { staged: stampOf(staged), real: DISCARDED });
    ledger.waiting.delete(path);
  }
  const aside = new SetAside(staging.paths, area.root);
  await releaseSaves(area, ledger, aside);
  result.setAside ??= aside.folder;
  writeLedger(area, ledger);

  if (ledger.settled.size > 0 && (renew === 'always' || (renew === 'if-done' && waiting.length === 0)))
    await renewLayer(area, ledger, [...differencesOf(waiting), ...lingering.filter(mayYetGo)]);
  result.stale ||= stale || givenUp.length > 0;
  result.waiting = result.waiting.concat(waiting);
  result.discarded = result.discarded.concat(discarding);
}

async function blockedAmong(changes: Change[], { staging, area }: Work): Promise<Set<Change>> {
  const blocks = changes.length > 0 ? await staging.blocks?.() : undefined;
  const isBlocked = (path: string) => blocks?.(join(area.root, readable(path)), area.desktop && area.root);
  return new Set(changes.filter(({ path, from }) => isBlocked(path) || (from && isBlocked(from.path))));
}

function differencesOf(rows: Row[]): Difference[] {
  return rows.flatMap(({ changes }) =>
    changes.flatMap((change) => (change.from ? [change, change.from] : change)),
  );
}

function foldersOf(rows: Row[]): Set<string> {
  return new Set(differencesOf(rows).flatMap(({ path }) => foldersAbove(path)));
}
