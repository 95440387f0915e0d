import { join } from 'node:path';
import type { Rule } from '../../shared/actions/rules.ts';
import { Failure } from '../../shared/problem.ts';
import { describeRule } from '../../shared/wording/rules.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { Files } from '../files/files.ts';
import { localFiles } from '../files/local.ts';
import { readRecord } from '../files/work/records.ts';
import { realPath } from '../util/folders.ts';
import { fixedPart, inHome, standing } from './ruled-paths.ts';

const pathOf = ({ decision, match }: Rule): string[] =>
  decision !== 'allow' && match.type === 'path' ? [match.path] : [];

/** A rule's absolute path, and the same after links, which is how a work folder is known. */
async function spellings(pattern: string, files: Files | null): Promise<string[]> {
  const [fixed, rest] = fixedPart(pattern);
  const real = await files?.resolve(fixed).catch(() => undefined);
  return real ? [pattern, join(real, rest)] : [pattern];
}

/** For each path that a rule asks about or blocks, where the session's programs may find what it names. */
export async function ruledPlaces(
  rules: readonly Rule[],
  {
    desktop,
    dataFolder,
    session,
  }: { desktop: Pick<Desktop, 'reach' | 'files'>; dataFolder: string; session: string },
): Promise<Map<string, string[]>> {
  const paths = rules.flatMap(pathOf);
  const { reach, files } = desktop;
  const folders =
    paths.length > 0 ? [{ path: reach.workFolder, session }, ...(reach.earlierFolders ?? [])] : [];
  const dropped = folders.flatMap(({ path, session }) =>
    ((session && readRecord(dataFolder, session)?.originals) || []).map((copy) => ({
      original: copy.original,
      path: join(path, copy.path),
    })),
  );
  async function placesOf(path: string): Promise<string[]> {
    const [own, far] = await Promise.all([
      spellings(inHome(path), localFiles()),
      reach.remote ? spellings(inHome(path, reach.home), files) : [],
    ]);
    const copies = dropped
      .filter(({ original }) => own.some((pattern) => standing(original, pattern) === 'inside'))
      .map((copy) => copy.path);
    return [...new Set([...own, ...far, ...copies])];
  }
  return new Map(await Promise.all(paths.map(async (path) => [path, await placesOf(path)] as const)));
}

/** The absolute paths of what the rules block, given what `ruledPlaces` found. */
export function blockedPaths(
  rules: readonly Rule[],
  places: ReadonlyMap<string, string[]> | undefined,
  home: string,
): string[] {
  const paths = rules.filter(({ decision }) => decision === 'block').flatMap(pathOf);
  return paths.flatMap((path) => [inHome(path, home), ...(places?.get(path) ?? [])]);
}

/** Tells the paths that a session's rules block. `home` is that of the desktop, if the path lies in it. */
export async function blockTest(
  rules: readonly Rule[],
  session: string,
): Promise<(path: string, home?: string) => boolean> {
  const paths = rules
    .filter((rule) => rule.decision === 'block' && (rule.session ?? session) === session)
    .flatMap(pathOf);
  const own = (await Promise.all(paths.map((path) => spellings(inHome(path), localFiles())))).flat();
  return (path, home) =>
    (home ? paths.filter((each) => each.startsWith('~')).map((each) => inHome(each, home)) : own).some(
      (pattern) => standing(path, pattern) === 'inside',
    );
}

/** A task's programs can open whatever it is given, so it is given nothing that a rule blocks. */
export async function assertNotBlocked(rules: readonly Rule[], given: (string | undefined)[]): Promise<void> {
  for (const rule of rules.filter(({ decision }) => decision === 'block')) {
    const [path] = pathOf(rule);
    const patterns = path ? await spellings(inHome(path), localFiles()) : [];
    const isInside = (each: string) => patterns.some((pattern) => standing(each, pattern) === 'inside');
    const blocked = given.find((each) => each && (isInside(each) || isInside(realPath(each))));
    if (!blocked) continue;
    throw new Failure(
      `${blocked} cannot be given to a task, because of your rule: ${describeRule(rule)}.`,
      'Choose something else, or remove the rule in Settings.',
      { remedy: 'settings' },
    );
  }
}
