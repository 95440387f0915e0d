import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Transformer } from '@napi-rs/image';
import { expect, onTestFinished, test, vi } from 'vitest';
import { blobPath } from '../../../src/main/store/blob-files.ts';
import { openMemories } from '../../../src/main/tools/memory/memories.ts';
import { calls, computer, fail, refuse, say, stopWith, think, tool } from '../../support/api/index.ts';
import { startDisplay } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';

const h = withHarness();
const look = calls(think('Looking.'), computer('screenshot'));
/** After this, carrying the conversation soon costs more than compacting it. */
const wordy = calls(think('Noting. '.repeat(80_000)), computer('cursor_position'));
const kinds = () => h.api.requests.map(({ kind }) => kind);
const looks = (count: number) => Array.from({ length: count }, () => look);

test('a long task is compacted by the API when that is cheaper, and keeps the person’s words', async () => {
  h.api.script(...looks(60), say('Done'));
  const task = await h.start({ text: 'Count the ducks' });
  await task.event('step_finished');
  task.controls.tell('Only the yellow ones');
  expect((await task.ended).status).toBe('done');
  expect(kinds().filter((kind) => kind !== 'turn')).toEqual(['compaction']);
  const after = h.api.requests[kinds().indexOf('compaction') + 1]!;
  expect(after.body.messages[0].content[0].type).toBe('compaction');
  expect(after.userText).toMatch(/Count the ducks[\s\S]*Only the yellow ones/);
  expect(after.pictureCount).toBe(1);
  expect(h.api.requests.slice(1).every(({ usage }) => usage!.cache_read_input_tokens > 4000)).toBe(true);
  expect((await h.core.store.summary(task.id)).cost).toBeCloseTo(h.api.cost, 8);

  h.api.script(say('Again'));
  await h.restart();
  expect((await (await h.resume(task.id, 'More')).ended).answer).toBe('Again');
});

test.each(['unsupported', 'empty'] as const)(
  'where compaction is %s, a summary takes its place',
  async (mode) => {
    h.api.compaction = mode;
    h.api.script(wordy, ...looks(10), say('Done'));
    expect((await h.finish()).end.status).toBe('done');
    const summary = h.api.requests.find(({ kind }) => kind === 'summary')!;
    expect(summary.pictureCount).toBe(0);
    expect(h.api.requests.at(-1)!.pictureCount).toBeLessThan(10);
    expect(h.api.rejections.splice(0)).toHaveLength(mode === 'unsupported' ? 1 : 0);
  },
);

const overloaded = fail(529, { headers: { 'retry-after-ms': '1' } });

test('an outage while a summary would only save money costs nothing of the conversation', async () => {
  h.api.script(wordy, ...looks(20), say('Done'));
  h.api.scriptSummary(...Array.from({ length: 6 }, () => overloaded));
  expect((await h.finish()).end.status).toBe('done');
  const after = kinds().lastIndexOf('summary') + 1;
  expect(h.api.requests[after]!.pictureCount).toBeGreaterThan(1);
  expect(kinds().slice(after, after + 11)).toEqual([...Array(10).fill('turn'), 'compaction']);
});

test('a summary that the task cannot do without is waited for, and the cause is told', async () => {
  h.api.script(look, fail(400, { message: 'messages.2: no such thing' }), say('Done'));
  h.api.scriptSummary(...Array.from({ length: 5 }, () => overloaded), say('Seven ducks so far.'));
  const { ofType } = await h.finish();
  expect(JSON.stringify(h.api.requests.at(-1)!.body.messages[1])).toContain('Seven ducks');
  expect(ofType('notice').at(-1).text).toMatch(/no such thing.*goes on from a summary/);
});

test('a key that may not compact gets a summary', async () => {
  h.api.script(wordy, ...looks(10), say('Done'));
  h.api.scriptSummary(fail(403));
  expect((await h.finish()).end.status).toBe('done');
  expect(kinds().filter((kind) => kind !== 'turn')).toEqual(['compaction', 'summary']);
});

test('a compacted conversation that the API no longer takes is summarised, and memories outlast both', async () => {
  h.api.script(calls(tool('add_memory', { content: 'Count in French.', type: 'preference' })), say('Noted'));
  await h.finish();
  const memories = openMemories(h.core.store);
  await memories.accept((await memories.shown())[0]!.id);

  const unknown = fail(400, { message: 'Unexpected value(s) for the `anthropic-beta` header' });
  h.api.script(wordy);
  h.api.always(({ betas }) => {
    if (betas.length > 0) return unknown;
    return kinds().includes('summary') ? say('Done') : look;
  });
  expect((await h.finish()).end.status).toBe('done');
  expect(kinds().slice(-4)).toEqual(['compaction', 'turn', 'summary', 'turn']);
  for (const index of [-3, -1]) expect(h.api.requests.at(index)!.task).toContain('Count in French.');
});

test('what has changed since the task began is said again after a compaction', async () => {
  h.api.script(say('First'), wordy, ...looks(10), say('Done'));
  const first = await h.finish();
  await h.core.secrets.save({ name: 'late', value: 'canary-7Q2', place: 'memory' });
  await (await h.resume(first.id, 'Go on')).ended;
  expect(kinds()).toContain('compaction');
  expect(h.api.requests[kinds().indexOf('compaction') + 1]!.userText).toContain('{{secret:late}}');
});

test('a model with room for only 100 pictures never runs out', async () => {
  const many = calls(...Array.from({ length: 20 }, () => computer('zoom', { region: [0, 0, 40, 2] })));
  h.api.script(...Array.from({ length: 6 }, () => many), say('Done'));
  expect((await h.finish({ model: 'claude-opus-4-5' })).end.status).toBe('done');
  expect(kinds()).toContain('summary');
});

test('after a 413 the request shrinks, and the task goes on', async () => {
  h.api.script(...looks(4), fail(413), ...looks(4), say('Done'));
  const { end, outcomes } = await h.finish();
  expect([end.status, outcomes().length]).toEqual(['done', 8]);
  expect(kinds().filter((kind) => kind !== 'turn')).toEqual(['summary']);
  expect(h.api.requests.slice(4, 7).map(({ pictureCount }) => pictureCount)).toEqual([5, 0, 1]);
});

test.each([
  ['a prompt that is too long', fail(400, { message: 'prompt is too long: 1000001 tokens' })],
  ['a full context', stopWith('model_context_window_exceeded', computer('key', { text: 'a' }))],
  ['a picture that cannot be processed', fail(400, { errorCode: 'media_processing_failed' })],
])('after %s the task goes on from the log, when no summary can be had', async (_, reply) => {
  h.api.script(calls(tool('bash', { command: 'echo first' })), reply, say('Done'));
  h.api.scriptSummary(refuse(null, null));
  expect((await h.finish()).end.status).toBe('done');
  expect(JSON.stringify(h.api.requests.at(-1)!.body.messages[1])).toMatch(/Step 1: .*echo first/);
  expect(await h.recorder.text()).toBe('');
});

test('a missing picture costs only that picture, though it breaks the signatures after it', async () => {
  h.api.script(look, say('First'), look, say('Second'), say('Third'));
  const first = await h.finish();
  rmSync(blobPath(h.home, first.ofType('screen_captured')[0].picture.hash));
  await h.display.run('xdotool', 'mousemove', '300', '300');
  const cover = h.display.launch('xterm', ['-T', 'Other']);
  await h.display.findWindow('Other');
  expect((await (await h.resume(first.id, 'Go on')).ended).answer).toBe('Second');
  expect((await (await h.resume(first.id, 'Go on')).ended).answer).toBe('Third');
  await cover.stop();
  expect(h.api.rejections.splice(0)).toEqual([expect.stringContaining('bound to a different conversation')]);
  expect(h.api.requests.at(-1)!.body.thinking.block_binding).toEqual({
    prefix_mismatch_behavior: 'drop_block',
  });
  expect(kinds()).not.toContain('summary');
});

test('the cache outlasts a very long batch, and after one slow approval the later ones', async () => {
  const long = Array.from({ length: 15 }, () => [think('Next.'), computer('cursor_position')]).flat();
  const press = calls(computer('key', { text: 'a' }));
  h.api.script(look, calls(...long), press, press, say('Done'));
  const task = await h.start({ mode: 'every' });
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  for (const index of [0, 1]) {
    const { id } = await task.event('approval_requested', index);
    vi.setSystemTime(Date.now() + 45 * 60_000);
    task.controls.answer({ id, decision: 'approve' });
  }
  await task.ended;
  const usages = h.api.requests.map(({ usage }) => usage!);
  const kept = usages.map((usage) => usage.cache_read_input_tokens + usage.cache_creation_input_tokens);
  expect(usages.map((usage) => usage.cache_read_input_tokens)).toEqual([0, kept[0], kept[1], 0, kept[3]]);
  const forAnHour = usages.map((usage) => usage.cache_creation.ephemeral_1h_input_tokens > 0);
  expect(forAnHour).toEqual([false, false, false, true, true]);
});

test('60 looks at a noisy 4K screen stay within a host’s limits', async () => {
  const display = await startDisplay({ wm: false, size: '3840x2160' });
  try {
    const noise = join(display.home, 'noise.png');
    writeFileSync(
      noise,
      await Transformer.fromRgbaPixels(
        randomBytes(320 * 320 * 4).map((byte, at) => (at % 4 === 3 ? 255 : byte)),
        320,
        320,
      ).png(),
    );
    await display.run('display', '-window', 'root', noise).catch(() => {});
    h.api.limits = { bodyBytes: 20e6, imageEdge: 2000 };
    h.api.script(
      ...Array.from({ length: 15 }, () => calls(...Array.from({ length: 4 }, () => computer('screenshot')))),
      say('Done'),
    );
    expect((await h.finish({ desktop: { type: 'display', ...display.address } })).end.status).toBe('done');
    expect(h.api.requests[0]!.bytes).toBeGreaterThan(300_000);
    expect(kinds()).toContain('compaction');
  } finally {
    await display.stop();
  }
});
