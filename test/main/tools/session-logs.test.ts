import { expect, onTestFinished, test } from 'vitest';
import { sessionLogsTool } from '../../../src/main/tools/session-logs.ts';
import { shellTool } from '../../../src/main/tools/shell/index.ts';
import { openTool } from '../../support/tools.ts';

async function open() {
  const harness = await openTool([sessionLogsTool, shellTool]);
  onTestFinished(harness.close);
  return { ...harness, logs: async (input: object) => (await harness.call('get_session_logs', input)).text };
}

test('the log lists the latest entries, by level', async () => {
  const { call, logs, store, session } = await open();
  await call('bash', { command: 'echo fine' });
  await call('bash', { command: 'echo bad; false' });
  await store.append(session, [{ type: 'session_interrupted' }]);
  const lines = async (input: object) => (await logs(input)).replace(/^[\d:]{8} /gm, '').split('\n');
  expect(await lines({ count: 3 })).toEqual([
    '[1 earlier entry]',
    'info step 1, echo fine: Done, exit status 0. fine',
    'warning step 2, echo bad; false: Done, exit status 1. bad',
    'error Interrupted',
  ]);
  expect(await lines({ level: 'error', step: null })).toEqual(['error Interrupted']);
  expect((await call('get_session_logs', {})).description.kind).toBe('look');
  await expect(logs({ step: 99 })).rejects.toThrow('Step 99 has no result');
  await expect(logs({ offset: 0 })).rejects.toThrow('No output has been clipped');
});

test('pages go on from where output was clipped, and join up to the whole', async () => {
  const { call, logs } = await open();
  const { text, step } = await call('bash', { command: `printf x; printf '😀%.0s' {1..30000}` });
  let whole = text.slice(0, text.indexOf('\n'));
  for (let offset = /offset (\d+)/.exec(text)?.[1]; offset; ) {
    const page = await logs({ offset: Number(offset) });
    expect(page.isWellFormed()).toBe(true);
    whole += page.slice(0, page.lastIndexOf('\n'));
    offset = /offset (\d+)/.exec(page)?.[1];
  }
  expect(whole).toBe(`x${'😀'.repeat(30_000)}`);
  expect(await logs({ step })).toMatch(/^x😀/);
  await expect(logs({ step, offset: 70_000 })).rejects.toThrow('has only 60,001 characters');
});
