import { mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDue, type Standing } from '../../shared/rows.ts';
import { RowRecord, rowsCollection } from '../routines/row-records.ts';
import type { Store } from '../store/store.ts';
import { type Lock, tryLock } from '../util/lock.ts';
import { hashOf, type Identity } from './identity.ts';
import { outcomeOf } from './outcome.ts';

interface Stored {
  id: string;
  table: string;
  exact: string;
  /** Unset when it cannot be read. */
  note?: RowRecord;
}

/** A row, as the ledger knows it. */
export interface Place extends Identity {
  id: string;
  standing: Standing;
  /** What was stored when `standing` was worked out, to tell whether another process has had the row since. */
  seen: string | undefined;
}

/** Which rows of one table a routine has done. It outlasts their sessions. */
export class Ledger {
  /** The same for as long as the table is, through corrections and moves. */
  table = '';
  readonly #store: Store;
  readonly #routine: string;
  readonly #path: string;
  #contents = '';

  constructor(store: Store, routine: string, path: string) {
    this.#store = store;
    this.#routine = routine;
    this.#path = path;
  }

  get #collection(): string {
    return rowsCollection(this.#routine);
  }

  /** Finds where each of the table's rows stands. `broken` are those that could not run now. */
  async read(rows: readonly (Identity & { broken: boolean })[]): Promise<Place[]> {
    const documents = new Map(await this.#store.listDocuments(this.#collection));
    const stored = [...documents].map(([id, value]): Stored => {
      const [table = '', exact = ''] = id.split(':');
      return { id, table, exact, note: RowRecord.safeParse(value).data };
    });
    this.#contents = hashOf(rows.map(({ exact }) => exact).sort());
    this.table = this.#recognise(stored, rows) ?? this.#contents;

    const counts = new Map<string, number>();
    const ids = rows.map(({ exact }) => {
      counts.set(exact, (counts.get(exact) ?? 0) + 1);
      return `${this.table}:${exact}:${counts.get(exact)}`;
    });
    const present = new Set(ids);
    const byId = new Map(stored.map((each) => [each.id, each]));
    const others = stored.filter(({ id }) => !present.has(id)).reverse();
    const [byExact, byLoose, byLine] = [
      Map.groupBy(others, ({ exact }) => exact),
      Map.groupBy(others, ({ note }) => note?.loose),
      Map.groupBy(others, ({ note }) => note?.line),
    ];
    const places: Place[] = [];
    for (const [index, { exact, loose, line, broken }] of rows.entries()) {
      const id = ids[index] ?? '';
      const own = byId.get(id);
      const twins = [byExact.get(exact), byLoose.get(loose), byLine.get(line)].flatMap(
        (found) => found ?? [],
      );
      let standing = own && (await this.#standingOf(own.note));
      const since = twins.filter(({ note }) => !own?.note || (note?.at ?? 0) > own.note.at);
      if (!standing || isDue(standing))
        standing = (await this.#byTwins(since, broken)) ?? standing ?? { status: 'todo' };
      places.push({ exact, loose, line, id, standing, seen: JSON.stringify(documents.get(id)) });
    }
    return places;
  }

  /** Durable once it returns. */
  async write(places: readonly Place[], standing: (place: Place) => Standing): Promise<void> {
    const table = { path: this.#path, contents: this.#contents, at: Date.now() };
    const notes = places.map((place) => ({
      place,
      note: { ...table, loose: place.loose, line: place.line, standing: standing(place) },
    }));
    await this.#store.putDocuments(
      this.#collection,
      notes.map(({ place, note }) => [place.id, note]),
    );
    for (const { place, note } of notes) place.seen = JSON.stringify(note);
  }

  /** Keeps other processes from a row. If one has it, or has had it since it was read, this notes what became of it. */
  async claim(place: Place): Promise<Lock | undefined> {
    const folder = join(this.#store.folder, 'rows');
    mkdirSync(folder, { recursive: true });
    const path = join(folder, `${hashOf([this.#routine, place.id])}.lock`);
    const lock = tryLock(path);
    const release = (): void => {
      if (lock) rmSync(path, { force: true });
      lock?.release();
    };
    const stored = await this.#store.getDocument(this.#collection, place.id);
    if (lock && JSON.stringify(stored) === place.seen) return { release };
    release();
    place.standing = lock ? await this.#standingOf(RowRecord.safeParse(stored).data) : { status: 'running' };
    return undefined;
  }

  /** One with the same rows, or one at this path that still has half of its rows. Next week's export is another. */
  #recognise(stored: readonly Stored[], rows: readonly Identity[]): string | undefined {
    const latestFirst = stored.toSorted((a, b) => (b.note?.at ?? 0) - (a.note?.at ?? 0));
    const same = latestFirst.find(({ note }) => note?.contents === this.#contents);
    if (same) return same.table;
    const present = new Set(rows.flatMap(({ exact, loose }) => [exact, loose]));
    for (const [table, all] of Map.groupBy(latestFirst, (each) => each.table)) {
      const kept = all.filter(({ exact, note }) => present.has(exact) || present.has(note?.loose ?? ''));
      if (kept.length * 2 >= all.length && all.some(({ note }) => note?.path === this.#path)) return table;
    }
    return undefined;
  }

  /** Until a row is done its session has the last word, since the person may resume that. */
  async #standingOf(note: RowRecord | undefined): Promise<Standing> {
    if (!note) return { status: 'unknown', note: 'Its record cannot be read.' };
    const { standing } = note;
    if (standing.status === 'done' || !standing.session) return standing;
    const shown = await outcomeOf(this.#store, standing.session);
    if (shown) return shown;
    if (standing.status === 'running')
      return { status: 'unknown', note: 'It was begun, and its session has been deleted.' };
    return { ...standing, session: undefined };
  }

  /** A row like one that has run may be that row again, or a new one that is meant. Only the person knows. */
  async #byTwins(twins: readonly Stored[], broken: boolean): Promise<Standing | undefined> {
    for (const { table, note } of twins) {
      const standing = await this.#standingOf(note);
      if (isDue(standing)) continue;
      // The routine itself may have moved the row's file.
      if (broken && table === this.table && standing.status === 'done') return standing;
      const from = note
        ? ` from ${basename(note.path)} on ${new Date(note.at).toLocaleDateString('sv')}`
        : '';
      const verb = standing.status === 'done' ? 'done' : 'begun';
      return { status: 'unknown', note: `A row like it was ${verb}${from}.`, session: standing.session };
    }
    return undefined;
  }
}
