import { randomUUID } from 'node:crypto';
import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import { formatBytes } from '../../../shared/text.ts';
import { lstat, mkdir, readdir, rename, rm, statSync, writeFile } from '../../util/disk.ts';
import { removeTree } from '../../util/folders.ts';
import { tryLock, waitForLock } from '../../util/lock.ts';
import { runProgram } from '../../util/run-program.ts';
import { unlessAborted } from '../../util/waiting.ts';
import { type Contents, listFile, mainPackage, readShelf, type StoredPackage } from '../shelf.ts';
import { Apt, pinned } from './apt.ts';
import { mergeTrees, type Source, writeTree } from './layer-tree.ts';
import { buttonsOf, commandsOf } from './menu-entries.ts';
import { showLayer } from './mount-layer.ts';
import { type OpenDesktop, openDesktops } from './open-desktops.ts';
import type { Plan } from './plan.ts';
import { setUpLayer } from './set-up.ts';
import { unpack } from './unpack.ts';

type Wanted = { name: string; packages: StoredPackage[] }[];
interface Built {
  contents: Contents;
  warnings: string[];
}

/** After this, a desktop opens with its old layer, and gets the new one when that is ready. */
const RENEWAL_MS = 20_000;

const systemState = (): number => statSync('/var/lib/dpkg/status', { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Installs all that the plan holds, or nothing. Gives what went wrong without stopping it. */
export function addPrograms(
  plan: Plan,
  { shelf, dataFolder }: { shelf: string; dataFolder: string },
  signal: AbortSignal,
  say: (progress: string) => void = () => {},
): Promise<string[]> {
  return change(shelf, async ({ programs }, scratch) => {
    await checkRoom(plan, shelf);
    const signed = programs.flatMap(({ packages }) => packages).filter(({ file }) => !file);
    const ids = new Map(signed.map((each) => [pinned(each), each.id]));
    const keyOf = (each: Plan['programs'][number]['packages'][number]): string => each.copy ?? pinned(each);
    const all = new Map(plan.programs.flatMap(({ packages }) => packages).map((each) => [keyOf(each), each]));
    const lacking = [...all.values()].filter((each) => !ids.has(keyOf(each)));
    const remote = lacking.filter(({ copy }) => !copy);
    const downloads = join(scratch, 'downloads');
    await mkdir(downloads);
    if (remote.length > 0) say('Downloading…');
    const files =
      remote.length > 0 ? await (await Apt.open(dataFolder, signal)).download(remote, downloads) : [];
    say('Unpacking…');
    for (const each of lacking) {
      const id = randomUUID();
      await unpack(each.copy ?? files[remote.indexOf(each)] ?? '', each, join(shelf, 'packages', id), signal);
      ids.set(keyOf(each), id);
    }
    const added = plan.programs.map(({ name, packages }) => ({
      name,
      packages: packages.map((each) => ({ ...each, copy: undefined, id: ids.get(keyOf(each)) ?? '' })),
    }));
    say('Setting up…');
    const others = programs.filter(({ name }) => !added.some((each) => each.name === name));
    const { contents, warnings } = await build([...others, ...added], shelf, scratch, signal);
    return {
      contents,
      warnings: warnings.filter((text) => lacking.some(({ name }) => text.includes(` ${name} `))),
    };
  });
}

/** What only it needed goes with it. Its settings in the desktop's home stay. */
export async function removeProgram(name: string, shelf: string, signal: AbortSignal): Promise<void> {
  await change(shelf, ({ programs }, scratch) =>
    build(
      programs.filter((program) => program.name !== name),
      shelf,
      scratch,
      signal,
    ),
  );
}

/** For a desktop that is starting. A layer holds indexes of the system's files too, so it may have to be made again. */
export async function showPrograms(desktop: OpenDesktop): Promise<void> {
  const { shelf, gone } = desktop;
  const contents = readShelf(shelf);
  await showLayer(desktop, contents);
  await rm(join(shelf, 'offered'), { recursive: true, force: true });
  if (contents.system === systemState()) {
    const lock = tryLock(join(shelf, 'lock'));
    return lock && removeLitter(shelf).finally(lock.release);
  }
  // The old layer is better than a desktop that does not open, as on a full disk.
  const renewing = change(shelf, ({ programs }, scratch) => build(programs, shelf, scratch, gone)).catch(
    () => {},
  );
  await unlessAborted(renewing, AbortSignal.timeout(RENEWAL_MS)).catch(() => {});
}

async function checkRoom({ wanted, needed }: Plan, shelf: string): Promise<void> {
  const bytes = [...wanted, ...needed].reduce((sum, { size, download }) => sum + size + download, 0);
  const { bavail, bsize } = await statfs(shelf);
  if (bytes < bavail * bsize) return;
  throw new Failure(
    `It needs ${formatBytes(bytes)}, and the disk has ${formatBytes(bavail * bsize)} free. Nothing was installed.`,
    'Free some space.',
  );
}

/** The list changes only once the new layer is whole, and is on show if the desktop is open. */
async function change(
  shelf: string,
  make: (now: Contents, scratch: string) => Promise<Built>,
): Promise<string[]> {
  for (const name of ['packages', 'layers', 'locks'])
    await mkdir(join(shelf, name), { recursive: true, mode: 0o700 });
  const lock = await waitForLock(join(shelf, 'lock'));
  const scratch = join(shelf, 'scratch');
  try {
    await removeTree(scratch);
    await mkdir(scratch);
    const { contents, warnings } = await make(readShelf(shelf), scratch);
    await writeFile(join(scratch, 'list'), JSON.stringify(contents), { flush: true });
    const desktop = openDesktops.get(shelf);
    try {
      if (desktop) await showLayer(desktop, contents);
      await rename(join(scratch, 'list'), listFile(shelf));
    } catch (error) {
      if (desktop) await showLayer(desktop, readShelf(shelf)).catch(() => {});
      throw error;
    }
    return warnings;
  } finally {
    await Promise.all([removeTree(scratch), removeLitter(shelf)]).finally(lock.release);
  }
}

async function removeLitter(shelf: string): Promise<void> {
  const { programs, layer } = readShelf(shelf);
  const used = new Set([layer, ...programs.flatMap(({ packages }) => packages.map(({ id }) => id))]);
  const unused = async (folder: string) => (await readdir(join(shelf, folder))).filter((id) => !used.has(id));
  for (const id of await unused('packages')) await removeTree(join(shelf, 'packages', id));
  for (const id of await unused('layers')) {
    const lock = tryLock(join(shelf, 'locks', id));
    if (!lock) continue;
    await removeTree(join(shelf, 'layers', id)).finally(lock.release);
    await rm(join(shelf, 'locks', id));
  }
}

/** Those of the packages that are still newer than the system's. */
async function stillUpgrades(packages: StoredPackage[]): Promise<StoredPackage[]> {
  const upgrades = packages.filter(({ over }) => over);
  if (upgrades.length === 0) return [];
  // biome-ignore lint/suspicious/noTemplateCurlyInString: dpkg's own notation
  const format = '${Package}=${Version}\n';
  const { stdout } = await runProgram('dpkg-query', ['-Wf', format, ...upgrades.map(({ name }) => name)], {
    reject: false,
  });
  return upgrades.filter(({ name, over }) => stdout.split('\n').includes(`${name}=${over}`));
}

async function build(wanted: Wanted, shelf: string, scratch: string, signal: AbortSignal): Promise<Built> {
  const system = systemState();
  if (wanted.length === 0) return { contents: { programs: [], system }, warnings: [] };
  // Of two versions of a package, the one that was added later is used.
  const packages = [
    ...new Map(wanted.flatMap((each) => each.packages).map((each) => [each.name, each])).values(),
  ];
  const upgrades = await stillUpgrades(packages);
  const sources = new Map<string, Source>();
  // An unsigned file comes last, and so replaces nothing of a signed package.
  for (const each of packages.toSorted((a, b) => Number(!!a.file) - Number(!!b.file))) {
    const origin = upgrades.includes(each) ? 'upgrade' : 'package';
    sources.set(each.name, { root: join(shelf, 'packages', each.id, 'root'), origin });
  }
  const unpacked = await mergeTrees([...sources.values()]);
  await writeTree(unpacked, join(scratch, 'layer'));
  const withScripts = await Promise.all(
    packages.map(async ({ name, id }) => {
      const scripts = join(shelf, 'packages', id, 'control');
      return {
        name,
        scripts: (await lstat(scripts).catch(() => undefined))?.isDirectory() ? scripts : undefined,
      };
    }),
  );
  const warnings = await setUpLayer(scratch, withScripts, signal);
  const written: Source = { root: join(scratch, 'written'), origin: 'set-up' };
  const tree = await mergeTrees([written, ...sources.values()]);
  const layer = randomUUID();
  await writeTree(tree, join(shelf, 'layers', layer));
  const programs = await Promise.all(
    wanted.map(async ({ name, packages: own }) => {
      // A program's menu entry is often in a package beside it, such as its -common or -data.
      const stem = name.split('-')[0] ?? name;
      const main = mainPackage(name, own);
      const family = own.filter((each) => each !== main && each.name.startsWith(`${stem}-`));
      const parts = [main, ...family].flatMap((each) => sources.get(each?.name ?? '') ?? []);
      const buttons = await Promise.all(parts.map((part) => buttonsOf(tree, unpacked, part)));
      const commands = parts.flatMap((part) => commandsOf(unpacked, part));
      return { name, packages: own, buttons: buttons.find((each) => each.length > 0) ?? [], commands };
    }),
  );
  signal.throwIfAborted();
  return { contents: { programs, layer, system }, warnings };
}
