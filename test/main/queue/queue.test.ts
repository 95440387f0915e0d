import { afterEach, expect, test } from 'vitest';
import { Queue } from '../../../src/main/queue/queue.ts';
import { openScreen } from '../../../src/main/screen/screen.ts';
import { changeSettings } from '../../../src/main/store/settings.ts';
import { fail, held, say, stalled } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';

const h = withHarness();
let queue: Queue;
const open = async () => {
  queue = await Queue.open(h.core, { onChange() {}, onLive() {} });
};
const waits = () => queue.state.tasks.map(({ text, waitingFor }) => `${text}: ${waitingFor}`);
const statuses = async () =>
  (await h.core.store.recentSessions()).map(({ task, status }) => `${task}: ${status}`).sort();
const throwaway = () => h.options({ desktop: { type: 'private', network: { mode: 'off' }, sandbox: true } });

afterEach(() => queue.close());

test('tasks for one display run one at a time, in the order that the person gave them', async () => {
  await open();
  const first = held(say('Done'));
  h.api.script(first);
  h.api.always(say('Done'));
  const ids = [];
  for (const text of ['A', 'B', 'C', 'D']) ids.push(await queue.add(text, h.options()));
  await first.reached;
  await queue.move(ids[3]!, 0);
  await queue.edit(ids[1]!, { text: 'B2' });
  await queue.cancel(ids[2]!);
  await expect(queue.cancel(ids[0]!)).rejects.toThrow(/no longer in the queue/);
  expect(waits()).toEqual(['D', 'B2'].map((text) => `${text}: Display ${h.display.display} is busy`));
  first.release();
  await expect.poll(statuses).toEqual(['A: done', 'B2: done', 'D: done']);
  expect(h.api.requests.map(({ task }) => task.split('\n')[0])).toEqual(['A', 'D', 'B2']);
});

test('after a restart the queue is whole and nothing starts unasked, but a follow-up does', async () => {
  await open();
  const running = stalled();
  h.api.script(running);
  h.api.always(say('Done'));
  const id = await queue.add('A', h.options());
  await queue.add('B', h.options());
  await running.reached;
  await queue.close();
  await h.restart();
  await open();
  expect([queue.state.paused, ...waits()]).toEqual([true, 'B: The queue is paused']);
  expect(await statuses()).toEqual(['A: stopped']);
  await expect(Queue.open(h.core, { onChange() {}, onLive() {} })).rejects.toThrow(/already open/);

  await Promise.all([queue.followUp(id, 'One'), queue.followUp(id, 'Two')]);
  await expect.poll(() => h.api.requests.map(({ userText }) => userText).join()).toMatch(/One[\s\S]*Two/);
  await expect.poll(statuses).toEqual(['A: done']);
  await queue.setPaused(false);
  await expect.poll(statuses).toEqual(['A: done', 'B: done']);
});

test('a task waits while another process has its display', async () => {
  await open();
  h.api.script(say('Done'));
  const other = await openScreen(h.display.address, { capture: 'auto' });
  await queue.add('A', h.options());
  await expect.poll(waits).toEqual([`A: Display ${h.display.display} is busy`]);
  await other.close();
  await expect.poll(statuses).toEqual(['A: done']);
});

test('tasks on different desktops run at once up to the setting, and a dying desktop fails only its own', async () => {
  await changeSettings(h.core.store, { parallel: 2 });
  await open();
  const replies = { A: stalled(), B: held(say('Done')), C: say('Done') };
  const ids = [];
  for (const [text, reply] of Object.entries(replies)) {
    h.api.scriptFor(`Task ${text}`, reply);
    ids.push(await queue.add(`Task ${text}`, throwaway()));
  }
  await Promise.all([replies.A.reached, replies.B.reached]);
  await expect.poll(waits).toEqual(['Task C: Only 2 tasks may run at once']);
  await h.core.desktops.private.close(`throwaway:${ids[0]}`);
  await expect.poll(statuses).toEqual(['Task A: failed', 'Task B: running', 'Task C: done']);
  replies.B.release();
  await expect.poll(statuses).toContain('Task B: done');
});

test('stopping everything from a command pauses the queue, so that the next task does not begin', async () => {
  await open();
  const running = stalled();
  h.api.script(running);
  await queue.add('A', h.options());
  await queue.add('B', h.options());
  await running.reached;
  await h.core.store.requestStop();
  await expect.poll(statuses).toEqual(['A: stopped']);
  await expect.poll(waits).toEqual(['B: The queue is paused']);
});

test.each(['takeover', 'person'] as const)(
  'a final answer during a pause (%s) does not pass the desktop to the next task',
  async (reason) => {
    await open();
    const answer = held(say('Done'));
    h.api.script(answer);
    h.api.always(say('Done'));
    const id = await queue.add('A', h.options());
    await queue.add('B', h.options());
    await answer.reached;
    const { controls } = h.core.runner.get(id)!.run;
    controls.pause(reason, { cause: 'Mine.', fix: '' });
    answer.release();
    await expect
      .poll(async () => (await h.core.store.events(id)).at(-1))
      .toMatchObject({ role: 'assistant' });
    controls.tell('One more thing');
    await queue.refresh();
    expect([await statuses(), h.api.requests.length]).toEqual([['A: paused'], 1]);
    controls.resume();
    await expect.poll(statuses).toEqual(['A: done', 'B: done']);
    expect(h.api.requests[1]!.userText).toContain('One more thing');
  },
);

test('a fault during a takeover waits for its end, and Stop during one pauses the queue', async () => {
  await open();
  const fault = held(fail(401));
  h.api.script(fault);
  const id = await queue.add('A', h.options());
  await queue.add('B', h.options());
  await fault.reached;
  const { run, ended } = h.core.runner.get(id)!;
  run.controls.pause('takeover', { cause: 'Mine.', fix: '' });
  fault.release();
  await expect.poll(() => h.api.requests[0]!.finishedAt).toBeDefined();
  await queue.refresh();
  run.stop();
  expect((await ended).status).toBe('stopped');
  await queue.refresh();
  expect(waits()).toEqual(['B: The queue is paused']);
});

test('a task that is being edited keeps its turn, and starts as it was saved', async () => {
  await open();
  const first = held(say('Done'));
  h.api.script(first);
  h.api.always(say('Done'));
  await queue.add('A', h.options());
  const id = await queue.add('B', h.options());
  await queue.add('C', h.options());
  await queue.holdForEditing([id]);
  first.release();
  await expect.poll(statuses).toEqual(['A: done']);
  await queue.refresh();
  expect(waits()).toEqual(['B: Waiting for your edit', 'C: Behind a task that you are editing']);
  await queue.edit(id, { text: 'B2' });
  await queue.holdForEditing([]);
  await expect.poll(statuses).toEqual(['A: done', 'B2: done', 'C: done']);
  expect(h.api.requests.map(({ task }) => task.split('\n')[0])).toEqual(['A', 'B2', 'C']);
});

test('a task that is about to start can still be held for editing', async () => {
  await open();
  const id = await queue.add('A', throwaway());
  await queue.holdForEditing([id]);
  expect([...waits(), ...(await statuses())]).toEqual(['A: Waiting for your edit']);
});

test('an empty queue comes back as it was left, and a cancelled task goes back to its place', async () => {
  await open();
  for (const paused of [false, true, false, true]) {
    await queue.setPaused(paused);
    await queue.close();
    await open();
    expect(queue.state.paused).toBe(paused);
  }
  const ids = [];
  for (const text of ['A', 'B', 'C']) ids.push(await queue.add(text, h.options()));
  const before = queue.state;
  await queue.cancel(ids[1]!);
  await queue.restore(ids[1]!);
  expect(queue.state).toEqual(before);
  await expect(queue.restore(ids[1]!)).rejects.toThrow('cannot be put back');
});
