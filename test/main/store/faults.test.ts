import { closeSync, openSync, readdirSync, readFileSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { MIGRATIONS } from '../../../src/main/store/migrations.ts';
import { openDatabase } from '../../../src/main/store/open-database.ts';
import { openStore } from '../../../src/main/store/store.ts';
import { sqlite } from '../../../src/main/util/sqlite.ts';
import { ended, started, stepEvents } from '../../support/sessions.ts';
import { tempFolder } from '../../support/temp.ts';

let folder: string;
let file: string;
const named = (part: string) =>
  readdirSync(folder)
    .filter((name) => name.includes(part) && name.endsWith('.db'))
    .map((name) => join(folder, name));
const migrate = (...more: string[]) =>
  openDatabase(folder, {
    inUse: () => false,
    migrations: [...MIGRATIONS, ...more],
  }).connection.close();

function query(path: string, sql: string) {
  const database = new sqlite.DatabaseSync(path, { readOnly: true });
  const value = Object.values(database.prepare(sql).get() ?? {})[0];
  database.close();
  return value;
}

beforeEach(async () => {
  folder = tempFolder();
  file = join(folder, 'deskhand.db');
  const store = await openStore(folder);
  const steps = Array.from({ length: 200 }, (_, index) => stepEvents(index + 1, 'words')).flat();
  await store.append('a', [started('Task'), ...steps, ended('Done')]);
  await store.close();
});

test('a migration is preceded by a backup that only the owner can read', () => {
  migrate('CREATE TABLE later (x)');
  const [backup] = named('backup');
  expect([backup!, file].map((path) => query(path, 'PRAGMA user_version'))).toEqual([
    MIGRATIONS.length,
    MIGRATIONS.length + 1,
  ]);
  expect(query(backup!, 'SELECT count(*) FROM events')).toBe(602);
  expect(statSync(backup!).mode & 0o077).toBe(0);
});

test('deleting a session takes it out of the backups too', async () => {
  const backup = join(folder, 'deskhand.backup-v1-20260101T000000000Z.db');
  query(file, `VACUUM INTO '${backup}'`);
  expect(readFileSync(backup).includes('call100')).toBe(true);
  const store = await openStore(folder);
  await store.deleteSessions(['a']);
  await store.check();
  expect(await store.losses()).toEqual([]);
  await store.close();
  expect(readFileSync(backup).includes('call100')).toBe(false);
});

test('a migration that fails changes nothing', () => {
  expect(() => migrate('DELETE FROM events', 'NOT SQL')).toThrow();
  expect([query(file, 'PRAGMA user_version'), query(file, 'SELECT count(*) FROM events')]).toEqual([
    MIGRATIONS.length,
    602,
  ]);
});

test('data from a newer release is refused untouched', async () => {
  migrate('CREATE TABLE later (x)');
  const before = readFileSync(file);
  await expect(openStore(folder)).rejects.toThrow(/newer Deskhand.*Install the newer release/);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('a file that is no database is set aside whole, and Deskhand says so and works', async () => {
  writeFileSync(file, 'This was once a database. '.repeat(100));
  const store = await openStore(folder);
  const [aside] = named('damaged');
  expect(readFileSync(aside!, 'utf8')).toBe('This was once a database. '.repeat(100));
  expect(await store.losses()).toContainEqual(expect.objectContaining({ keptAs: aside }));
  expect(await store.append('b', [started('Task')])).toHaveLength(1);
  await store.close();
});

test('damage deep in the file is mended once no other process has it open', async () => {
  const descriptor = openSync(file, 'r+');
  writeSync(
    descriptor,
    Buffer.alloc(8192, 0x55),
    0,
    8192,
    readFileSync(file).indexOf('"call":"call100"') & ~4095,
  );
  closeSync(descriptor);
  const before = readFileSync(file);
  const first = await openStore(folder);
  const other = await openStore(folder);
  await expect(first.events('a')).rejects.toThrow(/damaged.*Close every Deskhand/);
  await expect(openStore(folder)).rejects.toThrow(/Close every Deskhand/);
  await Promise.all([first.close(), other.close()]);
  const second = await openStore(folder);
  expect(await second.recentSessions()).toMatchObject([{ id: 'a', answer: 'Done', steps: 200 }]);
  expect((await second.events('a')).length).toBeGreaterThan(550);
  await second.close();
  // The first hundred bytes are the header, whose counters move whenever the file is opened.
  expect(readFileSync(named('damaged')[0]!).subarray(100).equals(before.subarray(100))).toBe(true);
});
