import { closeSync, openSync, renameSync, rmSync, utimesSync, writeFileSync, writeSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { Scheduler } from '../../../src/main/schedules/scheduler.ts';
import { say } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';
import { bash, folderWith, reaching } from '../session/sandboxed.ts';
import { testClock } from './support.ts';

const h = withHarness();
let clock: ReturnType<typeof testClock>;
let scheduler: Scheduler;
let runs: any[];
let inbox: string;
let work: any;
let id: string;

async function open() {
  clock.timers.clear();
  const queue = { add: async (_text: string, options: any) => String(runs.push(options.routine)) };
  const onFault = (fault: unknown) => expect.unreachable(String(fault));
  scheduler = new Scheduler({ ...h.core, queue, clock, onChange() {}, onFault });
  await scheduler.check();
}
const when = (change = {}) =>
  ({ repeat: 'folder', folder: inbox, names: '*.pdf', value: 'scan', ...change }) as const;
const shown = async () => (await scheduler.state()).schedules[0]!;
/** Lets twelve seconds pass, and gives the files that were run in them. */
async function landed() {
  for (let count = 0; count < 6; count++) await clock.tick();
  return runs.splice(0).map(({ values, byTask }) => basename(values.scan) + (byTask ? ' by a task' : ''));
}

beforeEach(async () => {
  [clock, runs, inbox] = [testClock('2026-03-02T08:00:00Z'), [], folderWith({ 'old.pdf': 'old' })];
  const routine = await h.core.routines.save({
    ...{ name: `File ${basename(inbox)}`, goal: 'File it', flags: [], notes: [], origin: 'import' },
    values: [{ name: 'scan', kind: 'file' }, { name: 'note' }],
    steps: [{ type: 'command', id: '1', command: 'cat {{value:scan}}; echo {{value:note}}', exitCode: 0 }],
  });
  work = { routine: routine.id, values: { note: 'a' }, useModel: false, options: h.options() };
  await open();
  await scheduler.remove(() => true);
  id = await scheduler.add(when(), work);
});

test('each new file is run once, when it is whole', async () => {
  folderWith(
    { 'A b.PDF': 'a', 'c.pdf.crdownload': 'c', '.d.pdf': 'd', 'e.txt': 'e', 'empty.pdf': '' },
    inbox,
  );
  const slow = openSync(join(inbox, 'slow.pdf'), 'w');
  writeSync(slow, 'half');
  expect(await landed()).toEqual(['A b.PDF']);
  closeSync(slow);
  renameSync(join(inbox, 'c.pdf.crdownload'), join(inbox, 'c.pdf'));
  expect((await landed()).sort()).toEqual(['c.pdf', 'slow.pdf']);

  utimesSync(join(inbox, 'c.pdf'), 1, 1);
  renameSync(join(inbox, 'old.pdf'), join(inbox, 'older.pdf'));
  folderWith({ 'A b (1).pdf': 'a', 'slow.pdf': 'other contents' }, inbox);
  expect(await landed()).toEqual(['slow.pdf']);
  expect((await shown()).skips).toMatchObject([
    { reason: expect.stringContaining('same contents as A b.PDF') },
  ]);

  renameSync(inbox, `${inbox}-away`);
  expect([await landed(), (await shown()).fault]).toEqual([[], expect.stringContaining('is missing')]);
  renameSync(`${inbox}-away`, inbox);
  await open();
  expect([await landed(), (await shown()).held]).toEqual([[], []]);
});

test('what lands while it is closed or paused waits for the person', async () => {
  folderWith({ 'closed.pdf': 'a' }, inbox);
  await open();
  expect([await landed(), (await shown()).held]).toEqual([[], ['closed.pdf']]);
  await scheduler.settleHeld(id, true);
  expect(await landed()).toEqual(['closed.pdf']);
  await scheduler.setPaused(id, true);
  folderWith({ 'paused.pdf': 'b' }, inbox);
  await scheduler.setPaused(id, false);
  expect((await shown()).held).toEqual(['paused.pdf']);
  await scheduler.settleHeld(id, false);
  await open();
  expect([await landed(), (await shown()).held]).toEqual([[], []]);
});

test('a missing file shows beforehand, and values and files can be changed', async () => {
  const terms = join(folderWith({ terms: 'x' }), 'terms');
  await scheduler.setValues(id, { note: 'b' }, [terms]);
  rmSync(terms);
  writeFileSync(join(inbox, 'new.pdf'), 'new');
  expect([(await shown()).fault, await landed()]).toEqual([
    expect.stringContaining(`${terms} is missing`),
    [],
  ]);
  await expect(scheduler.setValues(id, {}, [])).rejects.toThrow('needs a value for note');
  await scheduler.setValues(id, { note: 'c' }, []);
  expect(runs).toMatchObject([{ values: { note: 'c', scan: join(inbox, 'new.pdf') } }]);
  await expect(scheduler.add(when({ value: 'note' }), work)).rejects.toThrow('takes a file');
  await expect(scheduler.add(when({ folder: join(tempFolder(), 'no') }), work)).rejects.toThrow('is missing');
  const inside = { ...work, options: h.options({ workFolder: inbox }) };
  await expect(scheduler.add(when(), inside)).rejects.toThrow('could start the next');
});

test('a file that a task put there is marked, so that its run inherits no approval', async () => {
  h.api.script(bash('echo a > made.pdf'), say('Done'));
  await (await h.start({ desktop: reaching(), workFolder: inbox })).ended;
  expect(await landed()).toEqual(['made.pdf by a task']);
});
