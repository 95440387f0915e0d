import { createHash } from 'node:crypto';
import { type Routine, takesFiles } from '../../../shared/routines/routines.ts';
import { knownName } from '../../../shared/tasks/desktops.ts';
import { below, digestOf, scanTree } from '../../files/work/tree.ts';
import { statSync } from '../../util/disk.ts';
import { realPath } from '../../util/folders.ts';
import { namesRecipient } from './locks.ts';
import type { Place, RoutineApproval } from './stored.ts';

const MOST_ENTRIES = 20_000;

/** What one run is given. `files` has those of its values too. */
export interface Given {
  values: Record<string, string>;
  files: readonly string[];
}

type Lasting = Extract<RoutineApproval, { type: 'always' }>;

const sorted = (_: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const hashOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value, sorted)).digest('base64url');

export const routineHash = ({ values, steps }: Routine): string => hashOf([values, steps]);

async function contentsOf(path: string): Promise<unknown> {
  const source = realPath(path);
  if (!statSync(source).isDirectory()) return digestOf(Buffer.from(source));
  const { entries } = await scanTree(source, MOST_ENTRIES, []);
  const digests = new Map<string, string>();
  for (const [name, { kind }] of entries)
    digests.set(name, kind === 'folder' ? kind : await digestOf(below(source, name), kind));
  return Object.fromEntries(digests);
}

/** Hashes what runs are given, and reads each file once. */
export class Binder {
  readonly #routine: Routine;
  readonly #contents = new Map<string, unknown>();

  constructor(routine: Routine) {
    this.#routine = routine;
  }

  async row({ values, files }: Given): Promise<string> {
    return hashOf([values, await this.#files(files)]);
  }

  /** Of the files that no varying value stands for. */
  fixedFiles({ values, files }: Given, fixed: Lasting['fixed']): Promise<string> {
    const pathsOf = (isFixed: boolean): string[] =>
      this.#routine.values
        .filter((value) => takesFiles(value) && fixed.some(({ name }) => name === value.name) === isFixed)
        .flatMap(({ name }) => values[name]?.split('\n') ?? []);
    const [kept, varying] = [pathsOf(true), pathsOf(false)];
    return this.#files(files.filter((path) => kept.includes(path) || !varying.includes(path)));
  }

  /** Why a lasting approval does not hold for a run. It completes "… because". */
  async departure(approval: Lasting, given: Given, place: Place): Promise<string | undefined> {
    if (!samePlace(approval.place, place)) return 'it was given for another desktop or work folder';
    for (const value of this.#routine.values) {
      const text = given.values[value.name] ?? '';
      const fixed = approval.fixed.find(({ name }) => name === value.name);
      if (fixed && fixed.text !== text) return `it was given for another ‹${value.name}›`;
      if (!fixed && !takesFiles(value) && namesRecipient(text))
        return `‹${value.name}› now looks like a recipient or an address`;
    }
    const same = approval.files.hash === (await this.fixedFiles(given, approval.fixed));
    return same ? undefined : 'it was given for other files, or for other contents of them';
  }

  async #files(files: readonly string[]): Promise<string> {
    for (const path of files)
      if (!this.#contents.has(path)) this.#contents.set(path, await contentsOf(path).catch(() => null));
    return hashOf(Object.fromEntries(files.map((path) => [path, this.#contents.get(path)])));
  }
}

/** The network is left out, since an approval names its sites and hosts. */
export function samePlace(a: Place, b: Place): boolean {
  if (a.workFolder !== b.workFolder || hashOf([a.toolPlace]) !== hashOf([b.toolPlace])) return false;
  const [one, other] = [a.desktop, b.desktop];
  if (one.type === 'display') return other.type === 'display' && one.display === other.display;
  if (other.type === 'display' || one.sandbox !== other.sandbox) return false;
  return one.name && other.name ? knownName(one.name, [other.name]) === other.name : one.name === other.name;
}
