import { randomUUID } from 'node:crypto';
import { join, relative } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import type { Staging } from '../../files/staging/settle.ts';
import { type Layer, openStage, type Stage } from '../../files/staging/stage.ts';
import { readRecord } from '../../files/work/records.ts';
import type { Programs } from '../../programs/programs.ts';
import { inHatch, type Mounts } from '../../sandbox/mounts.ts';
import type { Overlays, View } from '../../sandbox/overlays.ts';
import { INSIDE } from '../../sandbox/sandbox.ts';
import { readdirSync, statSync } from '../../util/disk.ts';
import { realPath, removeTree } from '../../util/folders.ts';
import { isInside } from '../../util/paths.ts';
import { inTurn } from '../../util/waiting.ts';
import type { DesktopStage, EarlierFolder, FindBlocked } from '../desktop.ts';
import { personsFolder } from './homes.ts';
import type { Occupants } from './occupants.ts';
import { park, unpark, type WrittenFile } from './open-files.ts';
import { linkOf, type OpenFile } from './processes.ts';

/** Programs keep their logins and settings in these, which must last whatever becomes of a task. */
const STATE_FOLDERS = ['.cache', '.config', '.local', '.mozilla', '.pki'];
/** How many earlier tasks' folders stay in place, for the windows that show their files. */
const MOST_CARRIED = 8;
const HOME = { path: INSIDE.home };

/** Whose folders a desktop is to show. */
export interface Loan {
  /** A real path. With none, it shows only its home and its earlier folders. */
  workFolder?: string;
  session?: string;
  staging?: Staging;
  findBlocked?: FindBlocked;
  /** The home's documents and the earlier folders cannot be changed. */
  readOnly?: boolean;
}

interface Parts {
  name: string | undefined;
  /** Both are real paths. */
  home: string;
  dataFolder: string;
  mounts: Mounts;
  overlays: Overlays;
  occupants: Occupants;
  programs: Programs;
  gone: AbortSignal;
}

interface Shown extends View {
  /** In the sandbox. */
  path: string;
  name: string;
}

function hasFiles(folder: string): boolean {
  try {
    return realPath(folder) === folder && readdirSync(folder).length > 0;
  } catch {
    return false;
  }
}

const overlap = (a: string, b: string): boolean => isInside(a, b) || isInside(b, a);

/** The folders that a running sandbox shows. They change from task to task, and its programs stay. */
export class LentFolders {
  /** The folders of the desktop's earlier tasks that are in sight. */
  readonly earlier: EarlierFolder[] = [];
  readonly #parts: Parts;
  readonly #inTurn = inTurn();
  #loan: Loan = {};
  /** The latest task's rules hold until the next one's do. */
  #findBlocked: FindBlocked | undefined;
  #key: string | undefined;
  #stage: Stage | undefined;
  #shown: Shown[] = [];
  #hasBase = false;
  /** The first loan comes before any program starts. */
  #hasPrograms = false;
  /** Deskhand's own work folders that have been lent, the latest last, each with its session. */
  readonly #visited = new Map<string, string | undefined>();
  /** By identity, since a descriptor no longer tells its path once its folder has been taken back. */
  #written = new Map<string, WrittenFile>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get stage(): DesktopStage | undefined {
    const stage = this.#stage;
    return (
      stage && {
        settle: stage.settle,
        visit: stage.visit,
        refresh: () => this.#refresh(),
        workLayers: () => stage.layers.filter(({ root }) => root !== this.#parts.home),
      }
    );
  }

  /** Whether another desktop is waiting for the session's files, or the session has been deleted. */
  isWanted(): boolean {
    return this.#stage?.isWanted() ?? false;
  }

  /** False when a program is inside a folder that must go out of reach. */
  canLend({ workFolder }: Loan): boolean {
    const open = this.#parts.occupants.openFiles().filter(({ isFolder }) => isFolder);
    return !this.#shown.some(
      (shown) => this.#leaves(shown, workFolder) && open.some(({ path }) => isInside(path, shown.path)),
    );
  }

  /**
   * A command stays in the view of its folder in which it began. The person's own view writes to the folder itself,
   * and the kernel will not make it read-only while a file in it is being written.
   */
  async assertCanStage({ staging }: Loan): Promise<void> {
    if (!staging || this.#loan.staging) return;
    const { occupants } = this.#parts;
    // The folders of programs' state are mounts of their own.
    const isState = (path: string) => STATE_FOLDERS.some((name) => isInside(path, join(INSIDE.home, name)));
    const written = occupants.openFiles().filter(({ isWritten, path }) => isWritten && !isState(path));
    const open = this.#shown.filter(
      (view) => !view.readOnly && written.some(({ path }) => isInside(path, view.path)),
    );
    for (const command of open.length > 0 ? await occupants.runningCommands() : []) {
      const folder = linkOf(command, 'cwd');
      if (!folder || !open.some(({ path }) => isInside(folder, path))) continue;
      throw new Failure(
        `“${command.name}” is running in a terminal on this desktop, in ${folder}. What it changes there could not be held for your approval.`,
        'Save your work and end it, then resume the task.',
      );
    }
  }

  lend(loan: Loan, signal: AbortSignal): Promise<void> {
    return this.#inTurn(async () => {
      const { workFolder, session, staging, findBlocked, readOnly } = loan;
      if (findBlocked) this.#findBlocked = findBlocked;
      // A folder that was deleted and made again is another folder, though its path is the same.
      const key = JSON.stringify([
        workFolder,
        workFolder && statSync(workFolder).ino,
        session,
        !!staging,
        readOnly,
      ]);
      if (key === this.#key && (await (this.#stage?.resume() ?? true))) return this.#refresh();
      this.#key = undefined;
      const parking = join(this.#parts.dataFolder, 'desktops', 'throwaway', randomUUID());
      try {
        await this.#takeBack(parking);
        await this.#give(loan, parking, signal);
      } finally {
        await removeTree(parking);
      }
      this.#key = key;
      this.#hasPrograms = true;
    });
  }

  /** Adds an earlier task's folder, read-only. Gives whether it is in sight. */
  showEarlier(earlier: EarlierFolder): Promise<boolean> {
    const folder = earlier.path;
    return this.#inTurn(async () => {
      if (this.#shown.some(({ path }) => isInside(folder, path))) return true;
      if (!hasFiles(folder) || this.#shown.some(({ path }) => overlap(path, folder))) return false;
      await this.#show({ root: folder, readOnly: true }, earlier);
      this.earlier.push(earlier);
      return true;
    });
  }

  /** Call it once the desktop's programs have ended. */
  close(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#stage?.close();
      this.#stage = undefined;
    });
  }

  #refresh(): Promise<void> {
    return this.#parts.overlays.refresh(this.#shown.flatMap(({ layer, name }) => (layer ? name : [])));
  }

  /** Whether it is a folder that the person chose, and the next loan does not have. */
  #leaves({ root }: View, next: string | undefined): boolean {
    return root === this.#loan.workFolder && !this.#visited.has(root) && !(next && isInside(root, next));
  }

  async #takeBack(parking: string): Promise<void> {
    const { mounts, overlays } = this.#parts;
    const shown = this.#shown;
    const stage = this.#stage;
    if (shown.length > 0) {
      await this.#parts.occupants.removeLocks();
      const open = this.#parts.occupants.openFiles();
      await mounts.detach(shown.map(({ path }) => path));
      this.#shown = [];
      this.earlier.length = 0;
      await this.#park(open, shown, parking);
    }
    this.#stage = undefined;
    await stage?.close();
    // Without this, a program that is still in one could write to a file of the layer that has gone.
    await overlays.refresh(shown.flatMap(({ layer, name }) => (layer ? name : [])));
    await overlays.unmount(shown.map(({ name }) => name));
  }

  async #park(open: OpenFile[], shown: Shown[], parking: string): Promise<void> {
    const before = this.#written;
    this.#written = new Map();
    const written = open.filter(({ isWritten }) => isWritten);
    if (written.length > 0) await this.#stage?.settle().catch(() => {});
    for (const { identity, path } of written) {
      const within = shown.find((each) => isInside(path, each.path));
      const file =
        before.get(identity) ?? (within && { root: within.root, path: relative(within.path, path) });
      const layer = this.#stage?.layers.find(({ root }) => root === file?.root);
      if (file && layer && !this.#written.has(identity) && (await park(file, layer, join(parking, identity))))
        this.#written.set(identity, file);
    }
  }

  async #give(loan: Loan, parking: string, signal: AbortSignal): Promise<void> {
    const { name, home, dataFolder } = this.#parts;
    const { workFolder, session, staging, readOnly } = loan;
    this.#loan = loan;
    if (name !== undefined && !this.#hasBase) {
      // It is what programs see for the moment between two tasks.
      await this.#show({ root: home, readOnly: true, direct: STATE_FOLDERS }, HOME);
      this.#parts.mounts.keepHome();
      this.#shown = [];
      this.#hasBase = true;
    }
    const earlier = this.#carried(loan);
    if (workFolder && (session ? readRecord(dataFolder, session)?.chosen === false : name !== undefined)) {
      this.#visited.delete(workFolder);
      this.#visited.set(workFolder, session);
    }
    const hidden = workFolder && isInside(dataFolder, workFolder) ? dataFolder : undefined;
    const showAll = async (layers: Layer[]): Promise<void> => {
      const layerOf = (folder: string) => layers.find(({ root }) => root === folder);
      for (const [identity, file] of this.#written) {
        const layer = layerOf(file.root);
        if (layer) await unpark(file, layer, join(parking, identity));
      }
      if (name !== undefined)
        await this.#show({ root: home, layer: layerOf(home), direct: STATE_FOLDERS, readOnly }, HOME);
      if (workFolder)
        await this.#show(
          { root: workFolder, layer: layerOf(workFolder), hidden },
          { path: workFolder, session },
        );
      for (const root of earlier) {
        const folder = { path: root, session: this.#visited.get(root) };
        await this.#show(
          { root, layer: layerOf(root), readOnly: session ? !layerOf(root) : readOnly },
          folder,
        );
        this.earlier.push(folder);
      }
    };
    this.#stage = staging && (await openStage(staging, name, signal, earlier));
    if (!this.#stage) return showAll([]);
    // The kernel, the file system or the folder may allow no overlay.
    await showAll(this.#stage.layers).catch(async () => {
      await this.#takeBack(parking);
      await showAll([]);
    });
  }

  #carried({ workFolder, staging }: Loan): string[] {
    const { name, dataFolder } = this.#parts;
    if (name === undefined) return [];
    for (const [folder, session] of this.#visited)
      if (session && readRecord(dataFolder, session)?.folder !== folder) this.#visited.delete(folder);
    const fits = (folder: string): boolean =>
      hasFiles(folder) && !(workFolder && overlap(folder, workFolder));
    const persons = staging ? [personsFolder(realPath(staging.paths.work), name)] : [];
    return [
      ...new Set([...persons.filter(fits), ...[...this.#visited.keys()].filter(fits).slice(-MOST_CARRIED)]),
    ];
  }

  async #show(view: View, folder: EarlierFolder): Promise<void> {
    const { mounts, overlays, programs, gone } = this.#parts;
    const { path } = folder;
    const takeIn = async (name: string): Promise<void> => {
      const blocked = this.#hasPrograms && (await this.#findBlocked?.(folder, inHatch(name), programs, gone));
      await mounts.attach(name, path, blocked || []);
    };
    const name = await overlays.mount(view, takeIn, path);
    this.#shown.push({ ...view, path, name });
  }
}
