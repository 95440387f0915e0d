import { basename } from 'node:path';
import { type InstallOffer, PackageName } from '../../../shared/installs.ts';
import { Failure } from '../../../shared/problem.ts';
import { stat } from '../../util/disk.ts';
import { mainPackage, readShelf } from '../shelf.ts';
import { Apt, pinned, type SourcePackage } from './apt.ts';
import { inspectDeb, isAppImage } from './unpack.ts';

/** A package's name, or Deskhand's own copy of a file with the name that the person knows it by. */
export type Wish = string | { copy: string; file: string };

export interface PlannedPackage extends SourcePackage {
  copy?: string;
}

export interface Plan extends InstallOffer {
  programs: { name: string; packages: PlannedPackage[] }[];
  /** The names that need no installing. */
  present: string[];
}

export function checkName(name: string): string {
  if (PackageName.safeParse(name).success) return name;
  throw new Failure(
    `“${name}” cannot be a package’s name.`,
    'Use the exact name, in lower case, such as galculator.',
  );
}

/** "Some_Tool-1.2-x86_64.AppImage" is some-tool, version 1.2. */
function appImageFacts(file: string): { name: string; version: string } {
  const stem = basename(file)
    .toLowerCase()
    .replace(/([-_. ](linux|x86[-_]64|amd64|aarch64|arm64))*\.appimage$/, '');
  const [, title = stem, version = ''] = /^(.+?)[-_ ]v?(\d[\w.+-]*)$/.exec(stem) ?? [];
  const name = title.replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '');
  return { name: PackageName.safeParse(name).success ? name : 'appimage', version };
}

/** Works out what adding these to a desktop would bring. Each is resolved alone, so that each can be removed alone. */
export async function planInstall(
  wishes: Wish[],
  { shelf, dataFolder }: { shelf: string; dataFolder: string },
  signal: AbortSignal,
): Promise<Plan> {
  let opening: Promise<Apt> | undefined;
  const apt = (): Promise<Apt> => (opening ??= Apt.open(dataFolder, signal));

  async function resolve(wish: Wish): Promise<Plan['programs'][number]> {
    if (typeof wish === 'string') return { name: checkName(wish), ...(await (await apt()).resolve([wish])) };
    const own = { ...wish, download: 0, size: (await stat(wish.copy)).size };
    if (isAppImage(wish.file)) {
      const facts = appImageFacts(wish.file);
      return { name: facts.name, packages: [{ ...own, ...facts }] };
    }
    const sources = await apt();
    const { needs, size, ...facts } = await inspectDeb(wish.copy, wish.file, signal);
    const { packages = [] } = needs ? await sources.satisfy(needs, wish.file) : {};
    return { name: facts.name, packages: [...packages, { ...own, ...facts, size: size || own.size }] };
  }

  const stored = readShelf(shelf).programs;
  const kept = new Set(stored.flatMap(({ packages }) => packages.filter(({ file }) => !file).map(pinned)));
  const isNew = (each: PlannedPackage): boolean => !!each.file || !kept.has(pinned(each));
  const plan: Plan = { programs: [], present: [], wanted: [], needed: [] };
  for (const wish of new Set(wishes)) {
    const { name, packages } = await resolve(wish);
    const main = mainPackage(name, packages);
    if (!main || (!packages.some(isNew) && stored.some((program) => program.name === name)))
      plan.present.push(name);
    else {
      plan.programs.push({ name, packages });
      plan.wanted.push(isNew(main) ? main : { ...main, download: 0 });
    }
  }
  const others = plan.programs.flatMap(({ packages }) => packages).filter(isNew);
  const byName = new Map(others.map((each) => [each.name, each]));
  return {
    ...plan,
    needed: [...byName.values()].filter(({ name }) => !plan.wanted.some((each) => each.name === name)),
  };
}
