import { basename, dirname } from 'node:path';
import { messageOf } from '../../../shared/problem.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';
import { mkdir, rename, rm, rmdir, unlink } from '../../util/disk.ts';
import { codeOf } from '../../util/errors.ts';
import { inheritsAcl, readAttributes } from '../work/attributes.ts';
import { keepCopy, noteEarlier } from '../work/earlier.ts';
import { giveRights } from '../work/placing.ts';
import type { Area } from '../work/records.ts';
import { type At, copyEntry, entryAt, inFolder, withFile } from '../work/tree.ts';
import type { Difference } from './compare.ts';
import { type Ledger, layerFolder, lookOf, stampOf } from './ledger.ts';
import { type Change, isFile, isProgramState } from './sorting.ts';

const FOLDERS_AT_ONCE = 8;

/**
 * Makes the changes in the real folder, and gives the reason for each that could not be made. A file's earlier
 * version is kept before its name changes hands, which happens in one step. The layer is only read. So after a
 * crash, whatever was not applied is still staged.
 */
export async function applyChanges(
  area: Area,
  ledger: Ledger,
  given: Change[],
  secrets: SecretSet,
): Promise<Map<Change, string>> {
  const faults = new Map<Change, string>();
  const changes = given.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const layer = layerFolder(area, ledger.layer);
  const replaced = changes.flatMap(({ path, real, from }) =>
    from ? [from.path, dirname(from.path), dirname(dirname(path))] : real ? [path, dirname(path)] : [],
  );
  const attributes = await readAttributes(area.root, new Set(replaced));
  // The same name each time, so that one which a crash left is used up by the next try.
  const draftName = `.deskhand-${basename(area.records).slice(0, 40).replace(/\W/g, '')}`;

  /** Reaches a path, if it is still as it was when it was compared. */
  function reach<T>({ path, real }: Difference, use: (here: Buffer, at: At) => Promise<T>): Promise<T> {
    return inFolder(area.root, dirname(path), async (at) => {
      await assertAs(real, at(basename(path)));
      return use(at(basename(path)), at);
    });
  }

  async function keep({ path, real }: Difference, here: Buffer, own: boolean): Promise<void> {
    if (own && (real || isProgramState(area, path))) return;
    const copy = isFile(real) ? await keepCopy(area, here, real, secrets) : undefined;
    noteEarlier(area, [{ path, entry: real, copy, attributes: real && (attributes.get(path) ?? []) }]);
  }

  async function settle({ path, staged }: Difference, here: Buffer, own: boolean): Promise<void> {
    const now = await entryAt(here);
    ledger.settled.set(path, { staged: stampOf(staged), real: stampOf(now) });
    ledger.waiting.delete(path);
    if (own && now && !ledger.saved.has(path)) ledger.own.set(path, lookOf(now));
    else ledger.own.delete(path);
  }

  const remove = (change: Change) =>
    reach(change, async (here) => {
      await keep(change, here, change.own);
      await (isFile(change.real) ? unlink(here) : rmdir(here));
      await settle(change, here, false);
    });

  const makeFolder = (change: Change) =>
    reach(change, async (here) => {
      await keep(change, here, change.own);
      if (change.real) await unlink(here);
      await mkdir(here, (change.staged?.mode ?? 0) | 0o700);
    });

  const finishFolder = (change: Change) =>
    inFolder(area.root, dirname(change.path), async (at) => {
      const { path, real, staged, own } = change;
      const here = at(basename(path));
      if (real?.kind === 'folder') await keep(change, here, own);
      // A folder that was renamed keeps its ACL.
      const source = real ? undefined : renamedFrom.get(path);
      const [kept, inherited] = source ? [attributes.get(source), inheritsAcl(attributes, path)] : [];
      if (staged) await giveRights(here, { ...staged, owner: undefined }, kept, inherited);
      await settle(change, here, own || (!real && !source));
    });

  const move = (change: Change, from: Difference) =>
    reach(change, (here) =>
      reach(from, async (there) => {
        await keep(from, there, change.own);
        await keep(change, here, false);
        await rename(there, here);
        await settle(from, there, false);
        await settle(change, here, change.own);
      }),
    );

  const write = (change: Change) =>
    reach(change, async (here, at) => {
      const { path, real, staged, own } = change;
      if (!staged) return;
      const draft = at(draftName);
      await rm(draft, { force: true });
      try {
        await inFolder(layer, dirname(path), async (from) => {
          await copyEntry(from(basename(path)), draft, staged.kind, real && { newMode: 0o600 });
          if (stampOf(await entryAt(from(basename(path)))) !== stampOf(staged))
            throw new Error('a program is still writing it');
        });
        if (real && staged.kind === 'file') {
          const kept = real.kind === 'file' ? attributes.get(path) : [];
          await giveRights(draft, { ...staged, owner: real.owner }, kept, inheritsAcl(attributes, path));
          if (!own) await withFile(draft, (file) => file.sync());
        }
        await assertAs(real, here);
        await keep(change, here, own);
        if (real?.kind === 'folder') await rmdir(here);
        await rename(draft, here);
      } catch (error) {
        await rm(draft, { force: true });
        throw error;
      }
      await settle(change, here, own || !real);
    });

  const removed = new Set(changes.flatMap(({ path, staged }) => (staged ? [] : path)));
  const renamedFrom = new Map(
    changes.flatMap(({ path, from }) =>
      from && removed.has(dirname(from.path)) ? [[dirname(path), dirname(from.path)] as const] : [],
    ),
  );
  let full = false;

  async function inOrder(list: Change[], act: (change: Change) => Promise<unknown>): Promise<void> {
    for (const change of list.filter((each) => !faults.has(each))) {
      try {
        if (full && !change.staged) throw new Error('the disk is full');
        await act(change);
      } catch (error) {
        full ||= codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT';
        faults.set(change, messageOf(error).replace(/^E[A-Z]+: |, \w+ '.*/gs, ''));
      }
    }
  }
  async function byFolder(list: Change[], act: (change: Change) => Promise<unknown>): Promise<void> {
    const folders = Map.groupBy(list, ({ path }) => dirname(path)).values();
    const take = async (): Promise<void> => {
      for (const inOne of folders) await inOrder(inOne, act);
    };
    await Promise.all(Array.from({ length: FOLDERS_AT_ONCE }, take));
  }

  const folders = changes.filter(({ staged }) => staged?.kind === 'folder');
  const files = changes.filter(({ staged }) => isFile(staged));
  const deletions = changes.filter(({ staged }) => !staged);
  const wasFolder = ({ real }: Change): boolean => real?.kind === 'folder';
  const wasNoFolder = (change: Change): boolean => !wasFolder(change);
  await inOrder(folders.filter(wasNoFolder), makeFolder);
  // What is new comes before what is deleted: it may be the same data in another form.
  await byFolder(files.filter(wasNoFolder), (change) =>
    change.from ? move(change, change.from) : write(change),
  );
  await byFolder(deletions.filter(wasNoFolder), remove);
  await inOrder(deletions.filter(wasFolder).reverse(), remove);
  await inOrder(files.filter(wasFolder), write);
  await inOrder(folders.reverse(), finishFolder);
  return faults;
}

async function assertAs(real: Difference['real'], here: Buffer): Promise<void> {
  if (lookOf(await entryAt(here)) !== lookOf(real)) throw new Error('it has just been changed');
}
