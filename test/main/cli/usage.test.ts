import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { typedAnswer } from '../../../src/main/cli/answering.ts';
import { readArguments, UsageError } from '../../../src/main/cli/command.ts';
import { RUN_FLAGS, taskOptions } from '../../../src/main/cli/flags.ts';
import { DEFAULT_SETTINGS } from '../../../src/shared/settings.ts';
import { startApi } from '../../support/api/index.ts';
import { deskhandWith } from '../../support/deskhand.ts';
import { startDisplay } from '../../support/display.ts';
import { tempFolder } from '../../support/temp.ts';

const parse = (line: string) =>
  taskOptions(DEFAULT_SETTINGS, readArguments(`task ${line}`.trim().split(' '), ['TASK'], RUN_FLAGS).values);

test('the defaults are a throwaway desktop, risky actions, 500 steps and $5', () => {
  expect(parse('')).toMatchObject({
    desktop: { type: 'private', name: undefined, sandbox: true },
    approval: { mode: 'risky', kinds: {} },
    maxSteps: 500,
    maxCost: 5,
  });
});

test('whatever the panel can set has a flag', () => {
  const line =
    '--display localhost:10 --monitor DP-1 --always-ask key,type --block shell --without browser --effort low --max-cost .5 --capture scrot --tool-prefix ssh';
  expect(parse(line)).toMatchObject({
    desktop: { type: 'display', display: 'localhost:10', monitor: 'DP-1' },
    approval: { kinds: { key: 'ask', type: 'ask', shell: 'block' } },
    toolsOff: ['browser'],
    effort: 'low',
    maxCost: 0.5,
    capture: 'scrot',
    toolPlace: { type: 'prefix', prefix: 'ssh' },
  });
  expect(parse('--display 工作 --network a.test,b.test').desktop).toMatchObject({
    name: '工作',
    network: { domains: ['a.test', 'b.test'] },
  });
});

test.each([
  ['--ask sometimes', /--ask must be one of every, risky, never/],
  ['--max-steps 0', /whole number/],
  ['--max-steps 1.5', /whole number/],
  ['--max-cost 2,50', /such as 2\.50/],
  ['--timeout soon', /seconds/],
  ['--display :x', /such as :1/],
  ['--display ../x', /desktop’s name/],
  ['--monitor DP-1', /only for an X display/],
  ['--display :1 --network off', /only for a private desktop/],
  ['--block clicks', /one of click/],
  ['--workdir /no/such/folder', /no such folder/],
  ['--colour', /Unknown option '--colour'/],
  ['--model', /argument missing/],
  ['another', /quotes/],
])('%s is wrong usage', (line, message) => {
  expect(() => parse(line)).toThrow(UsageError);
  expect(() => parse(line)).toThrow(message);
});

test('a task that starts with a dash, as a list does, is told how to get through', () => {
  expect(() => readArguments(['- open it'], ['TASK'], RUN_FLAGS)).toThrow('with “--” before it');
  expect(readArguments(['--json', '--', '- open it'], ['TASK'], RUN_FLAGS).positionals).toEqual([
    '- open it',
  ]);
});

test.each([
  ['y', { decision: 'approve' }],
  [' YES ', { decision: 'approve' }],
  ['task', { decision: 'approve', remember: 'task' }],
  ['', { decision: 'deny' }],
  ['no, use the draft', { decision: 'deny', note: 'use the draft' }],
  ['always', undefined],
  ['yes but not that', undefined],
  ['nothing', undefined],
])('at the terminal, “%s” means %o', (line, answer) => {
  expect(typedAnswer(line, { id: 'a', offer: { text: '', scopes: ['task'] } })).toEqual(
    answer && { id: 'a', ...answer },
  );
});

test('the built launcher gives 2 for wrong usage and 1 for a fault, with the cause and the fix', async () => {
  const { run } = deskhandWith();
  const file = join(tempFolder(), 'file');
  writeFileSync(file, '');
  const gone = await startDisplay({ wm: false });
  await gone.stop();
  const api = await startApi();
  onTestFinished(api.stop);
  const key = api.env;
  const cases = [
    [['dance'], {}, 2, /not a command/],
    [['run', ' '], {}, 2, /empty/],
    [['show', 'nothing'], {}, 2, /no session/],
    [['run', 'Task'], {}, 1, /no API key.*ANTHROPIC_API_KEY/],
    [['run', 'Task'], { ...key, ANTHROPIC_BASE_URL: 'api' }, 1, /ANTHROPIC_BASE_URL.*https/],
    [['run', 'Task', '--json', '--display', gone.display], key, 1, new RegExp(gone.display)],
    [['history'], { DESKHAND_HOME: file }, 1, /data folder.*DESKHAND_HOME/],
  ] as const;
  for (const [args, env, code, message] of cases) {
    expect(await run([...args], { env })).toMatchObject({
      code,
      stderr: expect.stringMatching(message),
    });
  }
  expect(await run(['--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('deskhand run TASK'),
    stderr: '',
  });
  expect(await run(['stop'])).toMatchObject({
    code: 0,
    stdout: 'No task is running.\n',
    stderr: '',
  });
});

test('doctor tests the key, and never prints it', async () => {
  const api = await startApi();
  try {
    const { run } = deskhandWith(api.env);
    const healthy = await run(['doctor']);
    expect(healthy).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/ok +xdotool[\s\S]*accepts the key/),
    });
    expect(healthy.stdout).not.toContain(api.key);
    const wrong = await run(['doctor', '--json'], { env: { ANTHROPIC_API_KEY: 'sk-ant-wrong-0123456789' } });
    expect(wrong).toMatchObject({
      code: 1,
      ended: { id: 'api', status: 'missing', fix: expect.stringContaining('whole key was copied') },
    });
  } finally {
    await api.stop();
  }
});
