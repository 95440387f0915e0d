import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { typedAnswer } from '../../../src/main/cli/answering.ts';
import { UsageError } from '../../../src/main/cli/command.ts';
import { taskOptions } from '../../../src/main/cli/flags.ts';
import { program } from '../../../src/main/cli/program.ts';
import type { RunFlags } from '../../../src/main/cli/task-flags.ts';
import { DEFAULT_SETTINGS } from '../../../src/shared/tasks/settings.ts';
import { startApi } from '../../support/api/index.ts';
import { deskhandWith } from '../../support/deskhand.ts';
import { startDisplay } from '../../support/display.ts';
import { startForwardProxy } from '../../support/forward-proxy.ts';
import { tempFolder } from '../../support/temp.ts';

/** What a command would be given. None is run. */
function read(...args: string[]) {
  const root = program();
  let given = { positionals: [] as string[], flags: {} as RunFlags };
  for (const command of root.commands.flatMap((each) => [each, ...each.commands])) {
    if (command.commands.length > 0) continue;
    command.action(() => {
      given = { positionals: command.args, flags: command.opts() as RunFlags };
    });
  }
  root.parse(args, { from: 'user' });
  return given;
}

const parse = (line: string) =>
  taskOptions(DEFAULT_SETTINGS, read(...`run task ${line}`.trim().split(' ')).flags);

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
    '--display localhost:10 --monitor DP-1 --always-ask key,type --block shell --without browser --effort low --max-cost .5 --capture scrot --input xdotool --tool-prefix ssh';
  expect(parse(line)).toMatchObject({
    desktop: { type: 'display', display: 'localhost:10', monitor: 'DP-1' },
    approval: { kinds: { key: 'ask', type: 'ask', shell: 'block' } },
    toolsOff: ['browser'],
    effort: 'low',
    maxCost: 0.5,
    capture: 'scrot',
    input: 'xdotool',
    toolPlace: { type: 'prefix', prefix: 'ssh' },
  });
  expect(parse('--display 工作 --network a.test,b.test').desktop).toMatchObject({
    name: '工作',
    network: { domains: ['a.test', 'b.test'] },
  });
  expect(parse('--network on,localhost:8080').desktop).toMatchObject({
    network: { mode: 'on', local: ['localhost:8080'] },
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
  ['--model --check', /--model has no value/],
  ['--display :1 --no-sandbox', /only for a private desktop/],
  ['another', /quotes/],
])('%s is wrong usage', (line, message) => {
  expect(() => parse(line)).toThrow(UsageError);
  expect(() => parse(line)).toThrow(message);
});

test('a task that starts with a dash, as a list does, is told how to get through', () => {
  expect(() => read('run', '- open it')).toThrow('with “--” before it');
  expect(read('run', '--json', '--', '- open it').positionals).toEqual(['- open it']);
});

test('--no-model and --model do not cancel each other', () => {
  for (const line of ['--no-model --model m', '--model m --no-model'])
    expect(read('routine', 'run', 'a', ...line.split(' ')).flags).toMatchObject({
      model: 'm',
      noModel: true,
    });
});

test.each([
  ['routine', /command is missing.*Use one of: save, run/],
  ['routine dance', /“dance” is not a command/],
  ['memory dance', /“dance” is not a command.*list, accept, forget/],
  ['routine save a', /'NAME'.*deskhand routine save --help/],
  ['run a --version', /Unknown option/],
])('“deskhand %s” is told what is wrong', (line, message) => {
  expect(() => read(...line.split(' '))).toThrow(UsageError);
  expect(() => read(...line.split(' '))).toThrow(message);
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
  expect(await run(['routine', 'save', '--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/deskhand routine save SESSION NAME[\s\S]*--replace/),
  });
  expect(await run(['stop'])).toMatchObject({
    code: 0,
    stdout: 'No task is running.\n',
    stderr: '',
  });
});

test('the built command reaches the API through a proxy', async () => {
  const api = await startApi();
  onTestFinished(api.stop);
  const proxy = await startForwardProxy(api.env.ANTHROPIC_BASE_URL);
  onTestFinished(proxy.stop);
  // 127.0.0.2 stands for another machine.
  const ANTHROPIC_BASE_URL = api.env.ANTHROPIC_BASE_URL.replace('127.0.0.1', '127.0.0.2');
  const { run } = deskhandWith({
    ...api.env,
    ANTHROPIC_BASE_URL,
    http_proxy: proxy.url,
    no_proxy: 'other.test',
  });
  expect((await run(['doctor'])).stdout).toContain('accepts the key');
  expect(proxy.asked[0]?.host).toContain('127.0.0.2');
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
