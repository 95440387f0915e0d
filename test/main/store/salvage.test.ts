import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { openOperations } from '../../../src/main/store/operations.ts';
import { sqlite } from '../../../src/main/util/sqlite.ts';
import { holdsTasks } from '../../../src/shared/losses.ts';
import { HistoryQuery } from '../../../src/shared/sessions/history.ts';
import { lossText } from '../../../src/shared/wording/losses.ts';
import { ended, started, stepEvents } from '../../support/sessions.ts';
import { tempFolder } from '../../support/temp.ts';

const PAGE = 4096;
const NOW = 1.8e12;
const SESSIONS = ['a', 'b', 'c'];
const COLLECTIONS = ['rules', 'settings', 'routines', 'schedules', 'memories'];
const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };

/** The store's operations in this thread, which opens far quicker than a store does. */
function open(folder: string): any {
  const { names, perform } = openOperations(folder);
  return Object.fromEntries(names.map((name) => [name, (...input: unknown[]) => perform(name, input)]));
}

function fill(store: any): void {
  for (const [index, id] of SESSIONS.entries()) {
    const steps = [1, 2, 3, 4, 5].flatMap((step) => stepEvents(step, `zanzibar ${id}${step}`));
    const long = {
      type: 'message',
      role: 'user',
      content: [{ type: 'text', text: 'é'.repeat(index * 2500) }],
    };
    const usage = { type: 'usage', model: 'm', tokens, cost: 2 ** index };
    store.append(id, [started(`Task ${id}`), ...steps, long, usage, ended('Done')], NOW + index);
  }
  store.labelSession('b', { title: 'Named', pinned: true });
  for (const collection of COLLECTIONS) {
    const size = (index: number) => (collection === 'routines' && index === 0 ? 9000 : 400);
    const entries = [0, 1, 2, 3].map((index) => [`${collection}${index}`, 'x'.repeat(size(index))]);
    store.putDocuments(collection, entries);
  }
  store.putDocuments('rules', [['removed', 'an allowance that was taken back']]);
  store.deleteDocument('rules', 'removed');
  for (const id of ['q1', 'q2']) store.putTask({ id, text: 'Wait', options: started('').options });
}

function contents(store: any) {
  store.check('documents', 'tasks');
  const found = store.findSessions(HistoryQuery.parse({ text: 'zanzibar' }));
  const summaries = store.findSessions(HistoryQuery.parse({}));
  return {
    found,
    summaries,
    events: Object.fromEntries(summaries.map(({ id }: any) => [id, store.events(id)])),
    spending: store.spendingByDay(2, NOW),
    tasks: store.queuedTasks(),
    documents: COLLECTIONS.flatMap((collection) =>
      store.listDocuments(collection).map(([name, value]: any) => ({ collection, name, value })),
    ),
  };
}

let sound: Buffer;
let whole: ReturnType<typeof contents>;
/** The table or index of each page, by its number from 0. */
const treeOf = new Map<number, string>();

beforeAll(() => {
  const folder = tempFolder();
  const store = open(folder);
  fill(store);
  whole = contents(store);
  store.close();
  sound = readFileSync(join(folder, 'deskhand.db'));
  const database = new sqlite.DatabaseSync(join(folder, 'deskhand.db'));
  for (const { name, pageno } of database.prepare('SELECT name, pageno FROM dbstat').all())
    treeOf.set(Number(pageno) - 1, String(name));
  database.close();
});

/** Damage is met by chance in `use`, by the `doctor`'s check, or `earlier`, by another process. */
function reopen(bytes: Buffer, met: string) {
  const folder = tempFolder();
  writeFileSync(join(folder, 'deskhand.db'), bytes);
  if (met === 'earlier') writeFileSync(join(folder, 'check-database'), '');
  const store = open(folder);
  if (met === 'doctor') store.check();
  // Once to meet the damage, and once to see what is left.
  if (met !== 'earlier') contents(store);
  const left = contents(store);
  const losses: any[] = store.losses();
  store.close();
  for (const { keptAs } of losses) if (keptAs) expect(readFileSync(keptAs).equals(bytes)).toBe(true);
  rmSync(folder, { recursive: true });
  return { left, losses };
}

/** Nothing is made up, all that is missing is told of, and nothing is said to be lost that is not. */
function expectHonest({ left, losses }: ReturnType<typeof reopen>, about: string): void {
  const of = (type: string) => losses.filter((loss) => loss.type === type);
  const unknown = (what: string) => of('unknown').some((loss) => loss.of === what);
  const missing = whole.documents.filter(({ name }) => !left.documents.some((one) => one.name === name));
  expect(left.documents, about).toEqual(whole.documents.filter((one) => !missing.includes(one)));
  if (!unknown('documents')) {
    const names = (list: any[]) => list.map(({ name }) => name).sort();
    expect(names(of('document')), about).toEqual(names(missing));
    const guards = missing.some(({ collection }) => collection === 'rules' || collection === 'settings');
    expect(losses.some(holdsTasks), about).toBe(guards);
  }
  if (!unknown('tasks')) expect(left.tasks.length + (of('tasks')[0]?.count ?? 0), about).toBe(2);
  if (unknown('sessions')) return;
  expect(left.summaries.length + (of('sessions')[0]?.count ?? 0), about).toBe(SESSIONS.length);
  for (const { id } of left.summaries) {
    const kept = left.events[id].filter(({ type }: any) => type !== 'session_interrupted');
    if (of('events').some(({ session }) => session === id))
      expect(kept.length, about).toBeLessThan(whole.events[id].length);
    else expect(kept, about).toEqual(whole.events[id]);
  }
}

const noise = (seed: number, length: number) =>
  Buffer.concat(
    Array.from({ length: length / 64 }, (_, part) => createHash('sha512').update(`${seed} ${part}`).digest()),
  );

test.each([
  ['noise', (page: number) => noise(page, PAGE), 0, 'use'],
  ['zeros', () => Buffer.alloc(PAGE), 0, 'earlier'],
  ['a bad last sector', (page: number) => noise(page, 512), PAGE - 512, 'doctor'],
])(
  'with %s in any one page, only what that page held is lost, and is told of',
  (_, bad, offset, met) => {
    expect(sound.length / PAGE).toBeGreaterThan(35);
    for (let page = 0; page < sound.length / PAGE; page++) {
      const bytes = Buffer.from(sound);
      bad(page).copy(bytes, page * PAGE + offset);
      const result = reopen(bytes, met);
      const tree = treeOf.get(page) ?? 'no tree';
      const about = `page ${page} (${tree})`;
      expectHonest(result, about);
      const lost = result.losses.filter(({ type }) => type !== 'database');
      expect(
        lost.filter(({ type }) => type === 'unknown'),
        about,
      ).toEqual([]);
      if (!['documents', 'tasks', 'events', 'summaries'].includes(tree)) expect(lost, about).toEqual([]);
      if (lost.length === 0) expect(result.left, about).toEqual(whole);
    }
  },
  120_000,
);

test('a file that is cut short anywhere keeps what is before the cut', () => {
  const kept = [];
  for (let length = 0; length < sound.length; length += 2 * PAGE + 1024) {
    const result = reopen(sound.subarray(0, length), 'use');
    expectHonest(result, `cut at ${length}`);
    kept.push(result.left.documents.length);
  }
  expect(kept).toEqual(kept.toSorted((a, b) => a - b));
  expect([kept[0], kept.at(-1)! > 0]).toEqual([0, true]);
}, 120_000);

test('what a crash left in the log is salvaged too', () => {
  const [folder, copy] = [tempFolder(), join(tempFolder(), 'copy')];
  const store = open(folder);
  // While another connection reads, the log is not copied into the file.
  const reader = new sqlite.DatabaseSync(join(folder, 'deskhand.db'));
  reader.exec('BEGIN; SELECT * FROM documents');
  fill(store);
  const picture = store.putBlob('a', Buffer.from('picture'));
  mkdirSync(copy);
  for (const name of ['deskhand.db-wal', 'blobs'])
    cpSync(join(folder, name), join(copy, name), { recursive: true });
  reader.close();
  store.close();
  writeFileSync(join(copy, 'deskhand.db'), '');
  const salvaged = open(copy);
  expect(contents(salvaged)).toEqual(whole);
  expect(lossText(salvaged.losses())).toMatch(/Nothing was lost/);
  expect(salvaged.diskUse().pictureBytes).toBe(7);
  salvaged.deleteSessions(['a']);
  expect(() => readFileSync(join(copy, 'blobs', picture.slice(0, 2), picture))).toThrow(/ENOENT/);
  salvaged.close();
});

test('salvage knows every table', () => {
  const tables = [...new Set(treeOf.values())].filter(
    (name) => !/^(sqlite|search)_|_(by_|owned|unindexed)/.test(name),
  );
  expect(tables.sort()).toEqual([
    'blob_uses',
    'blobs',
    'documents',
    'events',
    'sessions',
    'spending',
    'summaries',
    'tasks',
  ]);
});
