import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { openRuleBook } from '../../../src/main/approval/rule-book.ts';
import { recordFolder, writeRecord } from '../../../src/main/files/work/records.ts';
import { type DeletionParts, deleteAllSessions, deleteSessions } from '../../../src/main/history/deletion.ts';
import {
  applyRetention,
  expiredSessions,
  keepApplyingRetention,
} from '../../../src/main/history/retention.ts';
import { storageUse } from '../../../src/main/history/storage-use.ts';
import { changeSettings } from '../../../src/main/store/settings.ts';
import { openStore, type Store } from '../../../src/main/store/store.ts';
import { addSampleSession } from '../../support/sample-session.ts';
import { ended, started } from '../../support/sessions.ts';
import { tempFolder } from '../../support/temp.ts';

let store: Store;
let parts: DeletionParts;
let announced: string[];

beforeEach(async () => {
  const paths = { data: tempFolder(), work: tempFolder() };
  store = await openStore(paths.data);
  announced = [];
  parts = { store, paths, rules: openRuleBook(store), onDeleted: (ids) => announced.push(...ids) };
});
afterEach(() => store.close());

const add = (id: string, daysAgo: number) =>
  store.append(id, [started(id), ended('')], Date.now() - daysAgo * 86_400_000);
const left = async () => (await store.findSessions({ offset: 0, limit: 100 })).map(({ id }) => id).sort();

function addWorkFolder(session: string) {
  const folder = join(parts.paths.work, session);
  mkdirSync(folder);
  writeFileSync(join(folder, 'result.txt'), 'mine');
  writeRecord(parts.paths.data, session, {
    version: 1,
    folder,
    chosen: false,
    snapshot: { state: 'none' },
    dropped: [],
    originals: [],
  });
  return folder;
}

test('deleting a session takes its pictures, words, drafts, records and rules, and leaves its work', async () => {
  await addSampleSession(store);
  await add('other', 0);
  const folder = addWorkFolder('sample');
  for (const session of ['sample', 'other', undefined]) {
    await parts.rules.add({ decision: 'allow', match: { type: 'command', pattern: 'ls' }, session });
  }
  await store.putDocuments('drafts', [
    ['tell:sample', { text: 'Ask Northwind too' }],
    ['edit:sample', { text: 'And Northwind’s bank' }],
    ['tell:other', { text: 'Go on' }],
  ]);
  await deleteSessions(parts, ['sample']);
  expect(await store.listDocuments('drafts')).toEqual([['tell:other', { text: 'Go on' }]]);
  expect([await left(), announced]).toEqual([['other'], ['sample']]);
  expect((await parts.rules.list()).map(({ session }) => session)).toEqual(['other', undefined]);
  expect(existsSync(recordFolder(store.folder, 'sample'))).toBe(false);
  expect(
    readdirSync(join(store.folder, 'blobs'), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    ),
  ).toEqual([]);
  expect(readFileSync(join(store.folder, 'deskhand.db'), 'latin1')).not.toMatch(/northwind/i);
  expect(readFileSync(join(folder, 'result.txt'), 'utf8')).toBe('mine');
});

test('a running session is refused whole, and is all that deleting everything leaves', async () => {
  await store.append('running', [started('Running')]);
  addWorkFolder('running');
  await Promise.all(Array.from({ length: 30 }, (_, index) => add(`s${index}`, index)));
  await store.labelSession('s3', { pinned: true });
  await expect(deleteSessions(parts, ['running'])).rejects.toThrow('still running');
  expect(await deleteAllSessions(parts)).toBe(30);
  expect(await left()).toEqual(['running']);
  expect(existsSync(recordFolder(store.folder, 'running'))).toBe(true);
});

test('with no rule nothing goes; a rule deletes what it said it would, and no pinned session', async () => {
  await Promise.all([add('new', 29.9), add('old', 30.1), add('pinned', 400)]);
  await store.labelSession('pinned', { pinned: true });
  expect(await applyRetention(parts)).toBe(0);
  expect(await expiredSessions(store, 30)).toEqual(['old']);
  await changeSettings(store, { retentionDays: 30 });
  const stop = new AbortController();
  const keeping = keepApplyingRetention({ ...parts, signal: stop.signal });
  await expect.poll(() => announced, { timeout: 30_000 }).toEqual(['old']);
  stop.abort();
  await keeping;
  expect(await left()).toEqual(['new', 'pinned']);
});

test('a session that still needs the person does not expire', async () => {
  await store.append('failed', [started('failed'), { type: 'session_ended', status: 'failed', answer: '' }]);
  await store.labelSession('failed', { unsettled: true });
  expect(await expiredSessions(store, -1)).toEqual([]);
  await store.labelSession('failed', { unsettled: false });
  expect(await expiredSessions(store, -1)).toEqual(['failed']);
});

test('disk use counts desktops’ homes and snapshots', async () => {
  expect(await storageUse(store)).toMatchObject({ sessions: 0, desktopBytes: 0, snapshotBytes: 0 });
  for (const [folder, size] of [
    ['desktops/named/Main', 300_000],
    ['work-records/a/snapshot', 100_000],
  ] as const) {
    mkdirSync(join(store.folder, folder), { recursive: true });
    writeFileSync(join(store.folder, folder, 'file'), randomBytes(size), { flush: true });
  }
  const { desktopBytes, snapshotBytes } = await storageUse(store);
  expect([Math.floor(desktopBytes / 1e5), Math.floor(snapshotBytes / 1e5)]).toEqual([3, 1]);
});
