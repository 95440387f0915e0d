import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSessionStore, LIVE_OUTPUT_LENGTH } from '../../src/renderer/session/session-store.ts';
import { Failure } from '../../src/shared/problem.ts';

const stamp = (body: object, seq: number): any => ({ ...body, session: 's', seq, at: seq });
const START = stamp({ type: 'session_started', task: 'Task' }, 1);
const words = (seq: number, text = `${seq}`) => stamp({ type: 'commentary', text }, seq);

/** A main process whose replies the test gives by hand. */
function connect() {
  const listeners: Record<string, (payload: any) => void> = {};
  const fetches: PromiseWithResolvers<any>[] = [];
  const { store, follow } = createSessionStore('s', {
    listen(topic, listener) {
      listeners[topic] = listener;
      return () => delete listeners[topic];
    },
    getSession() {
      expect(listeners.events, 'it subscribes before it fetches').toBeDefined();
      fetches.push(Promise.withResolvers());
      return fetches.at(-1)!.promise;
    },
  });
  return {
    stop: follow(),
    listeners,
    fetches,
    state: store.getState,
    push: (...events: any[]) => listeners.events!({ events, summaries: [] }),
    live: (update: object) => listeners.live!({ session: 's', ...update }),
    async reply(events: any[], here = true) {
      fetches
        .shift()!
        .resolve({ eventsJson: Buffer.from(JSON.stringify(events)), here, summary: { title: 'Task' } });
      await Promise.resolve();
    },
  };
}

test('every event is applied once, however the fetch and the pushes overlap', async () => {
  const all = Array.from({ length: 12 }, (_, index) => words(2 * index + 2));
  const place = fc.nat(all.length);
  const property = fc.asyncProperty(place, place, place, async (a, b, replyAt) => {
    const [subscribedAt, fetchedTo] = [Math.min(a, b), Math.max(a, b)];
    const main = connect();
    for (const event of all.slice(subscribedAt, replyAt)) main.push(event);
    await main.reply([START, ...all.slice(0, fetchedTo)]);
    for (const event of all.slice(Math.max(subscribedAt, replyAt))) main.push(event);
    expect(main.state().timeline!.entries).toEqual(all);
  });
  await fc.assert(property, { seed: 1 });
});

test('a session that is opened just before it starts appears when it does', async () => {
  const main = connect();
  main.fetches.shift()!.reject(new Failure('There is no such session.'));
  await Promise.resolve();
  expect(main.state().problem?.cause).toBe('There is no such session.');
  main.push(START, words(2), { ...words(3), session: 'another' });
  await main.reply([START], false);
  expect(main.state()).toMatchObject({ problem: undefined, here: false, timeline: { entries: [words(2)] } });
  main.stop();
  expect(main.listeners).toEqual({});
});

test('streamed words give way to their event, and output is bounded', async () => {
  const main = connect();
  await main.reply([START]);
  main.live({ type: 'commentary_delta', text: 'First.\n' });
  main.live({ type: 'commentary_delta', text: 'Sec' });
  main.push(words(2, 'First.'));
  expect(main.state().stream).toBe('Sec');
  main.push(stamp({ type: 'retry_scheduled' }, 3));
  expect(main.state().stream).toBe('');

  main.live({ type: 'output_delta', step: 1, text: 'x'.repeat(LIVE_OUTPUT_LENGTH) });
  main.live({ type: 'output_delta', step: 1, text: 'end' });
  expect(main.state().output!.text).toBe(`${'x'.repeat(LIVE_OUTPUT_LENGTH - 3)}end`);
  main.live({ type: 'output_delta', step: 2, text: 'new' });
  expect(main.state().output).toEqual({ step: 2, text: 'new' });
});

test('a new name shows at once, and a deleted session says so', async () => {
  const main = connect();
  await main.reply([START]);
  main.listeners.events!({ events: [], summaries: [{ id: 's', title: 'Renamed' }] });
  main.listeners.sessionsDeleted!(['other']);
  expect(main.state()).toMatchObject({ title: 'Renamed', timeline: { seq: 1 } });
  main.listeners.sessionsDeleted!(['s']);
  expect(main.state()).toMatchObject({
    timeline: undefined,
    problem: { cause: expect.stringContaining('deleted') },
  });
});
