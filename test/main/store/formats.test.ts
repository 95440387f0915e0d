import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { localFiles } from '../../../src/main/files/local.ts';
import { readRecord, writeRecord } from '../../../src/main/files/work/records.ts';
import {
  forgetWorkFolder,
  restoreWorkFolder,
  snapshotState,
} from '../../../src/main/files/work/work-folder.ts';
import { readSettings } from '../../../src/main/store/settings.ts';
import { undoEdit } from '../../../src/main/tools/editor/undo.ts';
import { Memory } from '../../../src/shared/library.ts';
import { Schedule } from '../../../src/shared/schedules.ts';
import { ShownEventBody, WireEventBody } from '../../../src/shared/sessions/events.ts';
import { HistoryQuery } from '../../../src/shared/sessions/history.ts';
import { say } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';

const h = withHarness();
const [FINISHED, STOPPED] = ['f1a000000001', 'f1a000000002'];

beforeEach(async () => {
  h.home = tempFolder();
  cpSync(join(import.meta.dirname, '../../fixtures/format-1'), h.home, { recursive: true });
  await h.restart();
});

test('data of format 1 opens whole', async () => {
  const { store, rules, routines, secrets, paths } = h.core;
  await store.check();
  expect(await store.losses()).toEqual([]);
  expect(await store.findSessions(HistoryQuery.parse({ text: '發票' }))).toMatchObject([
    {
      id: FINISHED,
      title: 'The note',
      pinned: true,
      status: 'done',
      steps: 5,
      denials: 1,
      answer: 'The note is **final**.',
    },
  ]);
  const events = [...(await store.events(FINISHED)), ...(await store.events(STOPPED))];
  for (const event of events) ShownEventBody.or(WireEventBody).parse(event);
  const hashes = JSON.stringify(events).match(/(?<="(hash|before|after)":")\w{64}/g)!;
  for (const hash of hashes) expect(await store.blobs.get(hash)).toBeDefined();

  expect(await readSettings(store)).toMatchObject({ theme: 'dark', maxCost: 2 });
  expect(await store.queuedTasks()).toMatchObject([{ text: 'Print the note' }]);
  expect((await rules.list()).map(({ decision }) => decision)).toEqual(['allow', 'block']);
  expect(await routines.list()).toMatchObject([{ name: 'The note' }]);
  expect(await store.documents('memories', Memory).list()).toMatchObject([
    { content: 'Notes are kept short.' },
  ]);
  expect(await store.documents('schedules', Schedule).list()).toMatchObject([{ when: { repeat: 'weekly' } }]);
  expect((await secrets.load()).reveal('{{secret:PIN}}')).toBe('dummy-0000');
  expect(await snapshotState(paths, FINISHED)).toMatchObject({ state: 'kept', files: 1 });
});

test('a snapshot and an Undo copy of format 1 give the file back', async () => {
  const { store, paths } = h.core;
  // The folder that it worked in is not on this machine.
  const folder = tempFolder();
  writeRecord(paths.data, FINISHED, { ...readRecord(paths.data, FINISHED)!, folder });
  await restoreWorkFolder(paths, FINISHED);
  const path = join(folder, 'note.txt');
  expect(readFileSync(path, 'utf8')).toBe('draft\n');

  writeFileSync(path, 'final\n');
  const { step } = (await store.events(FINISHED)).find((event: any) => event.view?.type === 'edit') as any;
  expect(await undoEdit({ store, files: localFiles(), session: FINISHED, step, path })).toBe('undone');
  expect(readFileSync(path, 'utf8')).toBe('draft\n');
});

test('a session of format 1 that was cut off can be resumed', async () => {
  // The folder that it worked in is not on this machine.
  await forgetWorkFolder(h.core.paths, STOPPED);
  h.api.script(say('Done'));
  const task = await h.resume(STOPPED, '', { desktop: h.options().desktop, workFolder: tempFolder() });
  expect((await task.ended).answer).toBe('Done');
  expect(h.api.requests[0]!.results.map(({ text }) => text)).toEqual([
    expect.stringContaining('unknown'),
    expect.stringContaining('Not executed'),
  ]);
});
