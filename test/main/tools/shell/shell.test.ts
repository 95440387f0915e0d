import * as fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { filesThrough } from '../../../../src/main/files/through-programs.ts';
import { localPrograms } from '../../../../src/main/programs/local.ts';
import { editorTool } from '../../../../src/main/tools/editor/index.ts';
import { shellTool } from '../../../../src/main/tools/shell/index.ts';
import { Shell } from '../../../../src/main/tools/shell/shell.ts';
import { farSide, sleepers, uniqueSeconds } from '../../../support/programs.ts';
import { tempFolder } from '../../../support/temp.ts';
import { type HarnessOptions, openTool, toolContext } from '../../../support/tools.ts';
import { setUp } from '../../sandbox/support.ts';

const never = new AbortController().signal;

async function open(options: HarnessOptions = {}) {
  const harness = await openTool([shellTool, editorTool], { env: { DISPLAY: ':77' }, ...options });
  onTestFinished(harness.close);
  return { ...harness, bash: async (command: string) => (await harness.call('bash', { command })).text };
}

async function openFar() {
  const { programs, home, workFolder } = await farSide('joining');
  onTestFinished(programs.close);
  const reach = { sandboxed: false, network: 'on', remote: true, home, workFolder } as const;
  return open({ desktop: { programs, files: filesThrough(programs), reach } });
}

async function openPrivate() {
  const host = await setUp().acquire();
  return open({ desktop: { ...host, files: filesThrough(host.programs!) } });
}

test('its guidance says where bash starts, and what run_shell is for', async () => {
  const { tool, close } = await openTool(shellTool);
  onTestFinished(close);
  expect(tool.guidance).toMatch(/starts in the work folder.*run_shell for a longer limit/);
});

test('Git waits for no editor', async () => {
  const { call, close } = await openTool(shellTool, { env: { GIT_EDITOR: 'sleep 600 #' } });
  onTestFinished(close);
  const command = 'git init -q; git -c user.name=a -c user.email=a@example.com commit --allow-empty';
  expect((await call('bash', { command })).text).toContain('[Exit status 1.]');
});

describe.each([
  ['here', open],
  ['through a prefix', openFar],
  ['in a private desktop', openPrivate],
] as const)('bash %s', (_, start) => {
  test('keeps its folder, variables and functions until a restart', async () => {
    const { bash, call, workFolder, desktop } = await start();
    const display = desktop.reach.sandboxed ? desktop.address.display : ':77';
    expect(await bash('pwd; echo $DISPLAY')).toBe(`${workFolder}\n${display}\n[Exit status 0.]`);
    await bash('mkdir "a b"; ln -s "a b" link; cd link; x=1; declare -A m=([k]=v); f() { echo "f$1"; }');
    const ran = await call('bash', { command: `f $x\${m[k]}; echo oops >/dev/stderr; (exit 5)` });
    expect(ran).toMatchObject({
      text: 'f1v\noops\n[Exit status 5.]',
      streamed: 'f1v\noops\n',
      view: { type: 'terminal', output: 'f1v\noops\n', exitCode: 5 },
      description: { effect: { type: 'command', shell: 'bash', cwd: `${workFolder}/a b` } },
    });
    expect(ran.failed).toBeUndefined();
    await call('bash', { restart: true });
    expect(await bash('echo "$PWD<$x>"')).toBe(`${workFolder}<>\n[Exit status 0.]`);
  });

  test('returns from a background job, an open quote and exit', async () => {
    const { bash } = await start();
    const seconds = uniqueSeconds();
    expect(await bash(`sleep ${seconds} & echo done`)).toBe('done\n[Exit status 0.]');
    expect(await bash('echo "open')).toMatch(/line 1: unexpected EOF.*\n\[Exit status 2\.\]$/);
    expect(await bash('exit 3')).toMatch(/^\[Exit status 3\. The next command gets a new shell/);
    expect(await bash('echo ok')).toBe('ok\n[Exit status 0.]');
    await expect.poll(() => sleepers(seconds)).toBe(1);
  });

  test('Stop kills the command and all that it started', async () => {
    const { call, bash, workFolder } = await start();
    const seconds = uniqueSeconds();
    const stop = new AbortController();
    const command = `trap '' TERM; setsid sleep ${seconds} & env -i timeout 400 sleep ${seconds} & sleep ${seconds}; touch late`;
    const running = call('bash', { command }, { signal: stop.signal });
    await expect.poll(() => sleepers(seconds)).toBe(3);
    stop.abort(new Error('stopped'));
    await expect(running).rejects.toThrow('stopped');
    await expect.poll(() => sleepers(seconds)).toBe(0);
    expect(await bash('echo ok')).toContain('ok');
    expect(fs.existsSync(`${workFolder}/late`)).toBe(false);
  });

  test.each([true, false])('background programs after close(%s)', async (stopped) => {
    const { call, tool, workFolder } = await start();
    const seconds = uniqueSeconds();
    const chatty = (file: string) =>
      `(until [ -e go ]; do sleep 0.02; done; seq 200000 && touch ${file}) & sleep ${seconds} &`;
    await call('bash', { command: chatty('a') });
    await call('run_shell', { command: chatty('b') });
    await expect.poll(() => sleepers(seconds)).toBe(2);
    await tool.close!(stopped);
    fs.writeFileSync(`${workFolder}/go`, '');
    if (!stopped) await expect.poll(() => fs.readdirSync(workFolder).sort()).toEqual(['a', 'b', 'go']);
    expect(sleepers(seconds)).toBe(stopped ? 0 : 2);
  });
});

test('in a private desktop, shell and editor see the same files, and venv works', async () => {
  const { bash, call, desktop } = await openPrivate();
  const outside = `${tempFolder()}/outside`;
  fs.writeFileSync(outside, 'not for the sandbox');
  const view = (path: string) => call('str_replace_based_edit_tool', { command: 'view', path });
  await bash(`ln -s ${outside} link`);
  for (const path of [outside, `${desktop.reach.workFolder}/link`])
    await expect(view(path)).rejects.toThrow('does not exist');

  const script = `/tmp/${crypto.randomUUID()}.py`;
  await call('write_file', { path: script, content: 'import sys\nprint(sys.prefix)\n' });
  expect(fs.existsSync(script)).toBe(false);
  expect(await bash('python3 -m venv --without-pip ~/env && . ~/env/bin/activate')).toBe('[Exit status 0.]');
  await bash(`python ${script} >~/out`);
  expect((await view(`${desktop.reach.home}/out`)).text).toBe(`     1\t${desktop.reach.home}/env`);
  await call('undo_edit', { path: script });
  expect(await bash(`test -e ${script}`)).toBe('[Exit status 1.]');
});

test('state survives whatever a command does to the shell', async () => {
  const { bash, workFolder } = await open();
  await bash(
    `mkdir sub; cd sub; export A=$'a\\n\\xff'; b=(1 '2 3'); f() { echo f; }; alias g=f; unset DISPLAY; set -o pipefail`,
  );
  const cases: [string, RegExp][] = [
    ['read -p "ok? " x', /^\[Exit status 1\.\]$/],
    ['cat; wait', /^\[Exit status 0\.\]$/],
    ['cat <<END\nunfinished', /unfinished\n\[Exit status 0\.\]$/],
    ['echo $(', /Exit status [12]/],
    ['set -e; false; echo no', /^\[Exit status 1\./],
    ['set -e', /^\[Exit status 0\.\]$/],
    ['false; echo yes', /^yes\n/],
    ['exec echo replaced', /^replaced\n\[Exit status 0\./],
    ['exec >/dev/null 2>&1 </dev/zero 3>&-', /Exit status 0/],
    [`echo \${none?gone}`, /gone/],
    ['echo $((1/0))', /division by 0.*\n\[Exit status 1/],
    ['break', /Exit status 0/],
    ['kill -9 $$', /^\[Exit status 137\./],
    ['kill 0', /Exit status 143/],
    ['trap "echo bye" EXIT; exit 4', /^bye\n\[Exit status 4\./],
    ['printf() { :; }; read() { :; }; IFS=0123456789; set -u', /^\[Exit status 0\.\]$/],
    ['\n\nno-such-command', /^bash: line 3: no-such-command: command not found\n\[Exit status 127\.\]$/],
    ['set -x; true; set +x', /^\++ true\n\++ set \+x\n\[Exit status 0\.\]$/],
    ['set >/dev/null; declare -f; echo end', /end\n\[Exit status 0\.\]$/],
  ];
  for (const [command, expected] of cases) {
    expect(await bash(command), command).toMatch(expected);
    expect(
      await bash(`[[ -o pipefail && $A == $'a\\n\\xff' ]] && echo "$PWD \${b[1]} $(g) \${DISPLAY-unset}"`),
      command,
    ).toBe(`${workFolder}/sub 2 3 f unset\n[Exit status 0.]`);
  }
  await bash('rmdir "$PWD"; exit');
  expect(await bash('pwd')).toBe(`${workFolder}\n[Exit status 0.]`);
});

test('a timeout ends only that command, runs none of its rest, and keeps the state', async () => {
  const cwd = tempFolder();
  const programs = localPrograms({ cwd });
  onTestFinished(programs.close);
  const shell = new Shell(programs, cwd, `${crypto.randomUUID()}-`);
  const run = async (text: string, seconds = 60) => {
    const { status, output } = await shell.run({ text, variables: {}, seconds }, never, () => {});
    return [status, output.text((same) => same)];
  };
  const [earlier, own] = [uniqueSeconds(), uniqueSeconds()];
  await run(`x=kept; (sleep ${earlier}; :) & sleep ${earlier} & disown`);
  for (const text of [
    `setsid sleep ${own} & env -i sleep ${own}; touch late`,
    'while :; do :; done; touch late',
    `f() { sleep ${own}; touch late; }; f; touch late`,
    `touch late $(sleep ${own})`,
    `trap '' TERM; sleep ${own}; touch late`,
    `exec sleep ${own}`,
  ]) {
    expect((await run(text, 0.2))[0], text).toBeNull();
    expect(await run('echo $x; ls'), text).toEqual([0, 'kept\n']);
    await expect.poll(() => [sleepers(own), sleepers(earlier)]).toEqual([0, 2]);
  }
});

test('a command that runs out of time fails, with its output so far', async () => {
  const { call } = await open();
  expect(await call('run_shell', { command: 'echo begun; sleep 300', timeout: 10 })).toMatchObject({
    text: expect.stringMatching(/^begun\n\[Timed out after 10 seconds/),
    failed: true,
    view: { exitCode: null },
  });
});

test('long output keeps its start and end, and is stored whole', async () => {
  const { call, store } = await open();
  const { text, view, streamed } = (await call('bash', { command: 'seq 1 2000000' })) as any;
  expect(text).toMatch(/^1\n2\n[\d\n]+<response clipped>.*\n19\d{5}\n[\d\n]+\n2000000\n\[Exit status 0\.\]$/);
  expect(text.length).toBeLessThan(16_300);
  expect(streamed.length).toBeLessThan(600_000);
  const expected = Buffer.from(Array.from({ length: 2_000_000 }, (_, index) => `${index + 1}\n`).join(''));
  expect(expected.equals((await store.blobs.get(view.whole))!)).toBe(true);
});

test('past the cap, the middle is dropped with a notice', async () => {
  const { call, store } = await open();
  const { view } = (await call('bash', { command: 'echo first; yes | head -c 100000000; seq 1000' })) as any;
  const whole = Buffer.from((await store.blobs.get(view.whole))!).toString();
  expect(whole.length).toBeLessThanOrEqual(20 * 2 ** 20);
  expect([whole.slice(0, 6), whole.slice(-9), whole.includes('had 100,003,899 bytes')]).toEqual([
    'first\n',
    '999\n1000\n',
    true,
  ]);
});

test('output is always well-formed text', async () => {
  const { bash, call } = await open();
  expect(await bash(String.raw`printf 'plain text\xff\0\e[31mred\e[0m\xff'`)).toBe(
    'plain text��red�\n[Exit status 0.]',
  );
  expect(
    (await call('bash', { command: String.raw`printf '\xe9\x9b'; sleep 0.05; printf '\xbb'` })).streamed,
  ).toBe('電');
  const binary = await bash('head -c 50000 /dev/zero');
  expect([binary.length < 1000, binary.includes('not UTF-8 text')]).toEqual([true, true]);
  for (const pad of ['', 'x']) {
    const text = await bash(`printf '${pad}'; printf '😀%.0s' {1..20000}; printf '${pad}'`);
    expect([text.isWellFormed(), text.includes('<response clipped>')]).toEqual([true, true]);
  }
});

test('run_shell has its own folder and state', async () => {
  const { bash, call, workFolder } = await open();
  await bash('mkdir sub; ln -s sub link; export x=1');
  expect(
    await call('run_shell', { command: 'echo "$PWD<$x>"; cd /; exit 9', cwd: 'link', timeout: null }),
  ).toMatchObject({
    text: `${workFolder}/sub<>\n[Exit status 9.]`,
    description: { effect: { cwd: `${workFolder}/sub` } },
  });
  await expect(call('run_shell', { command: 'true', cwd: '/no/such' })).rejects.toThrow(
    '/no/such does not exist',
  );
});

test('describing runs nothing, and a changed folder is noticed', async () => {
  const { parse, workFolder } = await open();
  const command = `touch m # ${'long '.repeat(50)}`;
  const description = await parse('bash', { command }).describe(never);
  expect(description).toMatchObject({ kind: 'shell', text: command, effect: { command, cwd: workFolder } });
  expect(description.title).toMatch(/^touch m # long.{45}…$/);
  expect(fs.readdirSync(workFolder)).toEqual([]);

  fs.symlinkSync('.', `${workFolder}/link`);
  const action = parse('run_shell', { command, cwd: 'link', timeout: 20 });
  expect(action.withText!('ls')).toMatchObject({ command: 'ls', cwd: 'link', timeout: 20 });
  await action.describe(never);
  expect(await action.recheck!(never)).toBeNull();
  fs.rmSync(`${workFolder}/link`);
  fs.symlinkSync('/', `${workFolder}/link`);
  expect(await action.recheck!(never)).toContain('now leads to /');
});

test('bad input is refused with its cause', async () => {
  const { parse, tool } = await open();
  expect(() => parse('bash', {})).toThrow('no command');
  expect(() => parse('bash', { command: 'a\0b' })).toThrow('NUL');
  for (const timeout of [9, 601, '60'])
    expect(() => parse('run_shell', { command: 'ls', timeout })).toThrow('timeout');
  expect(tool.parse({ id: '1', name: 'bash', toolset: 'computer', input: {} })).toBeUndefined();
});

test('it is left out where programs are turned off', async () => {
  const { context, close } = await toolContext({ desktop: { programs: null, files: null } });
  onTestFinished(close);
  expect(await shellTool.open(context)).toBeUndefined();
});
