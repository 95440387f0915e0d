import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../../src/main/store/migrations.ts';
import { markSuspect, openDatabase } from '../../../src/main/store/open-database.ts';
import { ShownEventBody } from '../../../src/shared/sessions/events.ts';
// Rows that the release of format 1 wrote, and the draft that it made of the session in routines/mixed-session.ts.
import released from '../../fixtures/format-1-routines.json' with { type: 'json' };
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';

const h = withHarness();

async function upgrade({ damaged = false } = {}) {
  h.home = tempFolder();
  const database = openDatabase(h.home, { inUse: () => false, migrations: MIGRATIONS.slice(0, 1) });
  database.transaction(() => {
    for (const [table, rows] of Object.entries(released.tables))
      for (const row of rows) {
        const names = Object.keys(row);
        database.run(
          `INSERT INTO ${table} (${names}) VALUES (${names.map(() => '?')})`,
          ...Object.values(row),
        );
      }
    // Rows that cannot be read do not keep the others from opening.
    database.run(`INSERT INTO sessions (number, id, indexed, status, desktop, pinned, denials, started_at, updated_at)
      VALUES (9, 'damaged', 1, 'done', '', 0, 0, 0, 0)`);
    for (const [seq, body] of ['{"step', '{}', 'null'].entries())
      database.run(
        `INSERT INTO events (session, seq, at, type, body) VALUES (9, ?, 0, 'step_proposed', ?)`,
        seq,
        body,
      );
  });
  database.connection.close();
  if (damaged) markSuspect(h.home);
  await h.restart();
}

test('a session of format 1 becomes the same routine as it did, and loses nothing', async () => {
  await upgrade();
  const draft = await h.core.routines.draftFrom(released.mixed);
  expect(draft).toMatchObject(released.draft);
  expect(draft.steps).toEqual(released.draft.steps);
  const events = await h.core.store.events(released.mixed);
  for (const event of events) ShownEventBody.parse(event);
  expect(events).toMatchObject(
    released.tables.events.filter(({ session }) => session === 1).map(({ body }) => JSON.parse(body)),
  );
});

test('so does one that is salvaged from a damaged database of format 1', async () => {
  await upgrade({ damaged: true });
  expect((await h.core.routines.draftFrom(released.mixed)).steps).toEqual(released.draft.steps);
});

test('a replay of format 1 that had halted goes on from that step', async () => {
  await upgrade();
  const workFolder = tempFolder();
  const resume = async (text: string) =>
    (await h.resume(released.halted, text, { desktop: h.options().desktop, workFolder })).ended;
  expect(await resume('')).toMatchObject({
    answer: expect.stringContaining('stopped at step 2'),
    remedies: ['repeat', 'skip'],
  });
  writeFileSync(join(workFolder, 'ready'), '');
  expect((await resume('repeat')).status).toBe('done');
  expect(readFileSync(join(workFolder, 'log'), 'utf8')).toBe('3\n');
});
