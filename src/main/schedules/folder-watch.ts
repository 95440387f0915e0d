import { join } from 'node:path';
import { z } from 'zod';
import type { Landing } from '../../shared/schedules.ts';
import { isLive, type SessionSummary } from '../../shared/sessions/summary.ts';
import { ANY, fits } from '../files/sensitive-paths.ts';
import { digestOf } from '../files/work/tree.ts';
import type { Store } from '../store/store.ts';
import { lstat, readdir, stat } from '../util/disk.ts';
import { realPath } from '../util/folders.ts';
import { isInside } from '../util/paths.ts';
import { isBeingWritten } from './writers.ts';

/** A file has landed once it has stayed the same for this long. */
const QUIET_MS = 3000;
/** How long an empty file is looked at closely. */
const EXPECTED_MS = 60_000;
/** A session's files may still be put in its folder a moment after it has ended. */
const AFTERMATH_MS = 5000;
/** Hidden files, and what browsers, editors and copying programs call a file that is not whole yet. */
const UNFINISHED =
  /^(\.|~\$)|^(thumbs\.db|desktop\.ini)$|(~|\.(crdownload|download|part|partial|filepart|te?mp))$/i;

/** `hash` is set once it has been run. */
const Known = z.object({ stamp: z.string(), inode: z.number(), hash: z.string().optional() });
type Known = z.infer<typeof Known>;

interface Listed extends Known {
  changedAt: number;
}

interface Newcomer extends Listed {
  since: number;
  /** It landed while nothing was watching, and waits for the person. */
  held: boolean;
  byTask: boolean;
}

export interface Landed {
  name: string;
  path: string;
  byTask: boolean;
  /** A file with the same contents, which has been run and is still in the folder. */
  twin?: string;
}

/** By the file's name. */
export const filesCollection = (schedule: string): string => `schedule-files/${schedule}`;

/** Whether a task could have put a file there at that time. */
function mayHaveMade(
  { status, startedAt, updatedAt, workFolder, options }: SessionSummary,
  path: string,
  at: number,
) {
  if (at < startedAt || (!isLive(status) && at > updatedAt + AFTERMATH_MS)) return false;
  const confined = options.desktop.type === 'private' && options.desktop.sandbox;
  const isPersonsOwn = options.routine && !options.routine.byTask && options.client === undefined;
  return (workFolder !== '' && isInside(path, realPath(workFolder))) || (!confined && !isPersonsOwn);
}

/** Tells which of a folder's files are new to a schedule. It looks, since a network's folders announce nothing. */
export class FolderWatch {
  readonly #store: Store;
  readonly #collection: string;
  readonly #when: Landing;
  readonly #newcomers = new Map<string, Newcomer>();
  /** Known files that have been seen to leave. One that comes back afresh is run again. */
  readonly #left = new Set<string>();
  #known: Map<string, Known> | undefined;
  #folderStamp: number | undefined;

  constructor(store: Store, schedule: string, when: Landing) {
    this.#store = store;
    this.#collection = filesCollection(schedule);
    this.#when = when;
  }

  get held(): string[] {
    return [...this.#newcomers].flatMap(([name, { held }]) => (held ? name : [])).sort();
  }

  /** Whether a look is worth taking. It costs one call to the system. */
  async stirs(): Promise<boolean> {
    if (this.#newcomers.values().some(({ held }) => !held)) return true;
    return (await this.#stampOfFolder()) !== this.#folderStamp;
  }

  /** What is in the folder now is never run. */
  async begin(): Promise<void> {
    await this.#store.deleteCollection(this.#collection);
    this.#known = new Map();
    await this.#remember([...(await this.#list())]);
  }

  /** A folder that cannot be read just now changes nothing. */
  async look(now: number): Promise<void> {
    this.#folderStamp = await this.#stampOfFolder();
    const present = await this.#list().catch(() => undefined);
    if (!present) return;
    const held = this.#known === undefined;
    this.#known ??= new Map(
      (await this.#store.listDocuments(this.#collection)).flatMap(([name, body]) => {
        const known = Known.safeParse(body).data;
        return known ? [[name, known] as const] : [];
      }),
    );
    const gone = [...this.#known].filter(([name]) => !present.has(name));
    for (const [name] of gone) this.#left.add(name);
    for (const name of this.#newcomers.keys()) if (!present.has(name)) this.#newcomers.delete(name);
    let sessions: SessionSummary[] | undefined;
    for (const [name, file] of present) {
      const earlier = this.#newcomers.get(name);
      if (this.#known.get(name)?.stamp === file.stamp) this.#left.delete(name);
      else if (earlier?.stamp !== file.stamp) {
        const [, renamed] =
          gone.find(([, { stamp, inode }]) => stamp === file.stamp && inode === file.inode) ?? [];
        if (renamed) await this.#remember([[name, renamed]]);
        else {
          sessions ??= await this.#store.recentSessions();
          const path = join(realPath(this.#when.folder), name);
          const byTask = sessions.some((session) => mayHaveMade(session, path, file.changedAt));
          this.#newcomers.set(name, { ...file, since: now, held, byTask });
        }
      }
    }
  }

  /** Gives the file that landed first, and records it as run, so that no crash can repeat it. */
  async take(now: number): Promise<Landed | undefined> {
    const quiet = [...this.#newcomers]
      .filter(([, { held, since }]) => !held && Math.abs(now - since) >= QUIET_MS)
      .sort(([, a], [, b]) => a.changedAt - b.changedAt);
    for (const [name, file] of quiet) {
      const path = join(this.#when.folder, name);
      if (await isBeingWritten(realPath(path))) continue;
      // One that cannot be read is run all the same, and the run says why it failed.
      const hash = await digestOf(Buffer.from(path)).catch(() => undefined);
      const [twin] =
        [...(this.#known ?? [])].find(
          ([other, known]) => hash && known.hash === hash && !this.#left.has(other),
        ) ?? [];
      await this.#remember([[name, { ...file, hash }]]);
      // It was only touched.
      if (twin !== name) return { name, path, byTask: file.byTask, twin };
    }
    return undefined;
  }

  /** The person's word on the files that are held. */
  async settleHeld(run: boolean): Promise<void> {
    const held = [...this.#newcomers].filter(([, each]) => each.held);
    if (!run) return this.#remember(held);
    for (const [name, file] of held) this.#newcomers.set(name, { ...file, held: false, byTask: false });
  }

  async #remember(files: [string, Known][]): Promise<void> {
    const entries = files.map(([name, file]) => [name, Known.parse(file)] as [string, Known]);
    await this.#store.putDocuments(this.#collection, entries);
    for (const [name, known] of entries) {
      this.#known?.set(name, known);
      this.#newcomers.delete(name);
      this.#left.delete(name);
    }
  }

  #stampOfFolder(): Promise<number | undefined> {
    return stat(this.#when.folder).then(
      ({ mtimeMs }) => mtimeMs,
      () => undefined,
    );
  }

  async #list(): Promise<Map<string, Listed>> {
    const even = (text: string): string => text.trim().normalize('NFC').toLowerCase();
    const patterns = this.#when.names.split(/[,;]/).flatMap((each) => even(each).replaceAll('*', ANY) || []);
    const names = (await readdir(this.#when.folder)).filter(
      (name) =>
        !UNFINISHED.test(name) && (patterns.length === 0 || patterns.some((each) => fits(each, even(name)))),
    );
    const listed = new Map<string, Listed>();
    for (const name of names) {
      const found = await lstat(join(this.#when.folder, name)).catch(() => undefined);
      if (!found?.isFile()) continue;
      // A program may make the file long before it writes to it, and that writing does not stir the folder.
      if (found.size === 0 && Date.now() - found.ctimeMs < EXPECTED_MS) this.#folderStamp = undefined;
      if (found.size > 0)
        listed.set(name, {
          stamp: `${found.size}:${found.mtimeMs}`,
          inode: found.ino,
          changedAt: found.ctimeMs,
        });
    }
    return listed;
  }
}
