import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Queue } from '../../../src/main/queue/queue.ts';
import { Scheduler } from '../../../src/main/schedules/scheduler.ts';
import { calls, say, tool } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { anyWhen, anyZone, DAY, HOUR, testClock } from './support.ts';

const h = withHarness();
const DAILY = { repeat: 'daily', time: '09:00' } as const;
let clock: ReturnType<typeof testClock>;
let scheduler: Scheduler;
let added: string[];
let faults: unknown[];

beforeEach(() => {
  clock = testClock('2026-03-02T08:58:30Z');
  added = [];
  faults = [];
});
afterEach(() => expect(faults).toEqual([]));

/** By default the queue only notes what it is given, as if each run ended at once. */
async function open(queue: any = { add: async (text: string) => added.push(text) }) {
  clock.timers.clear();
  scheduler = new Scheduler({
    ...h.core,
    queue,
    clock,
    onChange() {},
    onFault: (fault) => faults.push(fault),
  });
  await scheduler.check();
}
const task = (change = {}) => ({ text: 'Tidy up', options: h.options(change) });
const shown = async () => (await scheduler.state()).schedules[0]!;
const skips = async () => (await shown()).skips.map(({ count, reason }) => `${count}: ${reason}`);
const next = async () => new Date((await shown()).next!).toISOString().slice(0, 16);
async function jump(ms: number) {
  clock.time += ms;
  await scheduler.check();
}

test('it wakes at the time, and keeps no timer while nothing is to come', async () => {
  await open();
  expect(clock.timers.size).toBe(0);
  const once = { repeat: 'once', date: '2026-03-02', time: '09:00' } as const;
  await expect(scheduler.add({ ...once, time: '08:58' }, task())).rejects.toThrow(/has passed/);
  await scheduler.add(once, task());
  await clock.tick();
  expect(added).toEqual([]);
  await clock.tick();
  expect([added, clock.time, clock.timers.size]).toEqual([['Tidy up'], Date.parse('2026-03-02T09:00Z'), 0]);
});

test('when nobody answers for three periods, one run waits, unapproved, and each skip has its reason', async () => {
  const queue = await Queue.open(h.core, { onChange() {}, onLive() {} });
  await open(queue);
  h.api.script(calls(tool('bash', { command: 'touch m' })));
  h.api.always(say('Done'));
  const id = await scheduler.add(DAILY, task({ mode: 'every' }));
  await jump(HOUR);
  const statuses = async () => (await h.core.store.recentSessions()).map(({ status }) => status);
  await expect.poll(statuses).toEqual(['waiting']);
  for (let period = 0; period < 3; period++) await jump(DAY);
  await expect(scheduler.runNow(id)).rejects.toThrow(/has not ended/);

  expect([await statuses(), queue.state.tasks]).toEqual([['waiting'], []]);
  expect(await skips()).toEqual(['3: The run before was still waiting for you.']);
  const session = (await shown()).runs[0]!.task;
  const types = (await h.core.store.events(session)).map(({ type }) => type);
  expect(types.filter((type) => type.startsWith('approval'))).toEqual(['approval_requested']);

  await h.core.runner.stopAll();
  await jump(DAY);
  await expect.poll(async () => (await statuses()).sort()).toEqual(['done', 'stopped']);
  await queue.close();
});

test('after sleep only the latest run is made up for, and after being closed none is', async () => {
  await open();
  const id = await scheduler.add(DAILY, task());
  await jump(2 * DAY + HOUR);
  expect(added).toHaveLength(1);
  await scheduler.close();
  clock.time += 4 * DAY;
  await open();
  expect(added).toHaveLength(1);
  expect(await skips()).toEqual([
    '2: The computer was asleep, or its clock moved on.',
    '4: Deskhand was closed.',
  ]);
  await scheduler.runNow(id);
  expect([added.length, await next()]).toEqual([2, '2026-03-09T09:00']);
});

test('a pause runs nothing, then or afterwards', async () => {
  await open();
  const id = await scheduler.add(DAILY, task());
  await scheduler.setPaused(id, true);
  await jump(DAY + HOUR);
  expect([(await shown()).next, clock.timers.size]).toEqual([null, 0]);
  await scheduler.setPaused(id, false);
  expect([added, await skips(), await next()]).toEqual([[], ['2: It was paused.'], '2026-03-04T09:00']);
});

test('a new time replaces the old one, keeps the record and a pause, and cannot be in the past', async () => {
  await open();
  const id = await scheduler.add(DAILY, task());
  await jump(HOUR);
  await scheduler.setWhen(id, { repeat: 'weekly', days: [3], time: '17:30' });
  const passed = scheduler.setWhen(id, { repeat: 'once', date: '2026-03-02', time: '09:30' });
  await expect(passed).rejects.toThrow(/has passed/);
  await jump(DAY);
  expect([added.length, await next()]).toEqual([1, '2026-03-04T17:30']);
  await jump(DAY + 8 * HOUR);
  expect([(await shown()).runs.length, await skips()]).toEqual([2, []]);

  await scheduler.setPaused(id, true);
  await scheduler.setWhen(id, DAILY);
  await jump(DAY);
  expect([added.length, (await shown()).paused]).toEqual([2, true]);
});

test('flying west or setting the clock back repeats nothing, and a clock that was far ahead loses nothing', async () => {
  await open();
  await scheduler.add(DAILY, task());
  await jump(HOUR);
  await jump(-2 * HOUR);
  await jump(2 * HOUR);
  clock.place = 'America/New_York';
  await jump(6 * HOUR);
  expect([added.length, await next()]).toEqual([1, '2026-03-03T14:00']);
  await jump(400 * DAY);
  await jump(-400 * DAY);
  expect([added.length, await next()]).toEqual([2, '2026-03-03T14:00']);
});

test.each([
  ['before', 0, ['1: Deskhand was closed.']],
  ['after', 1, []],
])('a crash just %s a run is queued runs nothing twice', async (_, queued, reasons) => {
  const { promise: crashed, resolve } = Promise.withResolvers<void>();
  await open({
    async add(text: string, options: any, id: string) {
      if (queued) await h.core.store.putTask({ id, text, options, followUp: false, createdAt: 0 });
      resolve();
      await new Promise(() => {});
    },
  });
  await scheduler.add(DAILY, task());
  void jump(HOUR);
  await crashed;
  await open();
  expect([added, (await shown()).runs.length, await skips()]).toEqual([[], queued, reasons]);
  await jump(DAY);
  expect(added).toHaveLength(1 - queued);
  if (queued) expect(await skips()).toEqual(['1: The run before was still in the queue.']);
});

test('a routine is checked when it is scheduled, and one that has gone is skipped with the reason', async () => {
  await open();
  const { routines } = h.core;
  const draft = { ...routines.sample(), name: 'Mine', flags: [], notes: [], origin: 'import' as const };
  const { id } = await routines.save(draft);
  const work = { routine: id, values: {}, useModel: false, options: h.options() };
  await expect(scheduler.add(DAILY, { ...work, values: { odd: '1' } })).rejects.toThrow(/no value named/);
  await scheduler.add(DAILY, work);
  await jump(HOUR);
  expect((await shown()).fault).toBeUndefined();
  await routines.save({ ...draft, values: [{ name: 'title' }], replaces: id });
  expect((await shown()).fault).toContain('needs a value for title');
  await routines.remove(id);
  expect((await shown()).fault).toContain('removed');
  await jump(DAY);
  expect([added, await skips()]).toEqual([
    [expect.stringContaining('Mine')],
    [expect.stringContaining('There is no routine')],
  ]);
});

test('through any sleep, restart and change of zone or clock, no date runs twice or early', async () => {
  const move = fc.record({
    hours: fc.oneof(fc.integer({ min: -4, max: 30 }), fc.integer({ min: 0, max: 900 })),
    zone: fc.option(anyZone, { freq: 2 }),
    restart: fc.boolean(),
  });
  const moves = fc.array(move, { minLength: 8, maxLength: 10 });
  const property = fc.asyncProperty(anyWhen, anyZone, moves, async (when, zone, all) => {
    clock = testClock('2026-03-01T00:00Z', zone);
    await open();
    await scheduler.add(when, task());
    const dates: string[] = [];
    for (const { hours, zone: moved, restart } of all) {
      added = [];
      clock.time += hours * HOUR;
      clock.place = moved ?? clock.place;
      await (restart ? open() : scheduler.check());
      const { runs, next: coming } = await shown();
      expect(added.length).toBeLessThanOrEqual(restart ? 0 : 1);
      expect(coming).toBeGreaterThan(clock.time);
      if (added.length === 0) continue;
      const { at } = runs.at(-1)!;
      expect(at).toBeLessThanOrEqual(clock.time);
      dates.push(new Date(at).toLocaleDateString('sv', { timeZone: clock.place }));
    }
    expect(dates).toEqual([...new Set(dates)].sort());
    await scheduler.remove(() => true);
  });
  await fc.assert(property, { seed: 9, numRuns: 25 });
});

test('asking for the state gives it as it is after whatever was due', async () => {
  await open();
  await scheduler.add(DAILY, task());
  clock.time += HOUR;
  expect([await next(), added]).toEqual(['2026-03-03T09:00', ['Tidy up']]);
});
