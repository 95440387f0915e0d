import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import sample from '../../../assets/routines/sample.routine.json' with { type: 'json' };
import { readRoutineFile } from '../../../src/main/routines/file.ts';
import { openScreen } from '../../../src/main/screen/screen.ts';
import { type Api, calls, computer, say, startApi, tool } from '../../support/api/index.ts';
import { deskhandWith, LAUNCHER } from '../../support/deskhand.ts';
import { startDisplay, type TestDisplay, until } from '../../support/display.ts';
import { startRecorder } from '../../support/recorder.ts';
import { tempFolder } from '../../support/temp.ts';

let api: Api;
let display: TestDisplay;
beforeAll(async () => {
  [api, display] = await Promise.all([startApi(), startDisplay({ wm: false })]);
});
afterAll(() => Promise.all([api.stop(), display.stop()]));

function fileWith(content: string | Buffer) {
  const path = join(tempFolder(), 'a.routine.json');
  writeFileSync(path, content);
  return path;
}
const onDisplay = (folder = tempFolder()) =>
  `--display ${display.display} --xauthority ${display.xauthority} --tools here --ask never --json --workdir ${folder}`.split(
    ' ',
  );

describe('deskhand routine', () => {
  it('runs the sample with no key, up to a real approval', async () => {
    const command = deskhandWith().start(
      ['routine', 'run', 'sample', '--set', 'title=Mine; $HOME', '--json'],
      { stdin: true },
    );
    const { id, findings } = await command.event('approval_requested');
    const { workFolder, options } = command.events[0];
    expect([findings[0].risk, options.desktop.network.mode]).toEqual(['deletes', 'off']);
    expect(readFileSync(join(workFolder, 'report.csv'), 'utf8')).toMatch(
      /^Mine; \$HOME\nTrain.*Total,78.50\n$/s,
    );
    expect(existsSync(join(workFolder, 'draft.csv'))).toBe(true);
    command.send({ id, decision: 'approve' });
    const { code, ended } = await command.finished;
    expect([code, existsSync(join(workFolder, 'draft.csv'))]).toEqual([0, false]);
    expect(ended.answer).toContain('no model involved');

    // As “Run again” does, in the same folder.
    const again = ['routine', 'run', 'sample', '--ask', 'never', '--workdir', workFolder];
    expect((await deskhandWith().run(again)).code).toBe(0);
  });

  it('requires a flagged value, and with no key exits 1 at a mismatch', async () => {
    const { run } = deskhandWith();
    const recorder = await startRecorder(display);
    api.script(
      calls(computer('left_click', { coordinate: [300, 200] }), computer('type', { text: 'Total 412.50' })),
      say('Done'),
    );
    const { session } = await run(['run', 'Type the total', ...onDisplay()], { env: api.env });
    expect((await run(['routine', 'save', session, 'Total'])).stdout).toContain('--set text=…  required');
    const replay = (...flags: string[]) => run(['routine', 'run', 'total', ...onDisplay(), ...flags]);
    expect((await replay()).code).toBe(2);
    await recorder.clear();
    expect((await replay('--set', 'text=7=7')).code).toBe(0);
    expect([await recorder.clicks(), await recorder.text()]).toEqual([
      [{ x: 300, y: 200, button: 1 }],
      '7=7',
    ]);

    recorder.stop();
    const other = await startRecorder(display, { name: 'Bank' });
    const { code, stderr } = await replay('--set', 'text=1', '--wait', '0.2');
    expect([code, await other.events('KeyPress', 'ButtonPress')]).toEqual([1, []]);
    expect(stderr).toMatch(/Expected .*Recorder.*Found .*Bank/);
    other.stop();
  });

  it('ends at “deskhand stop” while it still waits for its display', async () => {
    const { run, start } = deskhandWith();
    const steps = [{ type: 'command', id: '1', command: 'true', exitCode: 0 }];
    await run(['routine', 'import', fileWith(JSON.stringify({ ...sample, steps })), 'Idle', '--yes']);
    const owner = await openScreen(display.address, { capture: 'auto' });
    const waiting = start(['routine', 'run', 'Idle', ...onDisplay()]);
    await until(() => waiting.output.stderr.includes('Waiting for it'));
    await run(['stop']);
    expect((await waiting.finished).code).toBe(130);
    await owner.close();
  });

  it('does nothing with a value that a later step cannot take, or without a later step’s tool', async () => {
    const { run } = deskhandWith();
    const steps = [
      { type: 'write', id: '1', path: '{{folder:work}}/log', text: '' },
      { type: 'command', id: '2', command: 'rm old/{{value:title}}', exitCode: 0 },
    ];
    await run(['routine', 'import', fileWith(JSON.stringify({ ...sample, steps })), 'Tidy', '--yes']);
    const folder = tempFolder();
    const replay = (...flags: string[]) => run(['routine', 'run', 'Tidy', ...onDisplay(folder), ...flags]);
    expect(await replay('--set', 'title=../../a')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('leads out of its folder'),
    });
    const { code, ended } = await replay('--without', 'shell');
    expect([code, ended.problem.cause]).toEqual([1, expect.stringContaining('Step 2 needs the tool “bash”')]);
    expect(existsSync(join(folder, 'log'))).toBe(false);
  });

  it('shows an import before it can run, and repeats nothing after a crash', async () => {
    const { run, start } = deskhandWith();
    const commands = ['echo 1 >> log', 'echo 2 >> log; sleep 300', 'echo 3 >> log'];
    const steps = commands.map((command, id) => ({ type: 'command', id: `${id}`, command, exitCode: 0 }));
    const path = fileWith(JSON.stringify({ ...sample, name: 'Count', steps }));
    expect(await run(['routine', 'import', path])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('echo 3 >> log'),
    });
    expect((await run(['routine', 'import', path, '--yes'])).code).toBe(0);
    const folder = tempFolder();
    const log = () => existsSync(join(folder, 'log')) && readFileSync(join(folder, 'log'), 'utf8');
    const first = start(['routine', 'run', 'Count', '--no-model', ...onDisplay(folder)]);
    await until(() => log() === '1\n2\n');
    first.child.kill('SIGKILL');
    const { session } = await first.finished;
    expect([(await run(['resume', session])).code, log()]).toEqual([1, '1\n2\n']);
    expect(await run(['resume', session, 'Carry on'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--allow-model'),
    });
    expect([(await run(['resume', session, 'Skip.'])).code, log()]).toEqual([0, '1\n2\n3\n']);
  });
});

describe('in a script', () => {
  it('makes “2” a value only in the places named, and leaves a loop its rows', async () => {
    const env = { DESKHAND_HOME: tempFolder(), HOME: tempFolder(), PATH: process.env.PATH! };
    const { run } = deskhandWith(env);
    const folder = tempFolder();
    const command = `printf 'h\\tx\\na\\t9\\n' | tail -n +2 | cut -f 2 >> log 2>&1; echo 2 >> log`;
    api.script(calls(tool('bash', { command })), say('Done'));
    const { session } = await run(['run', 'Note 2', ...onDisplay()], { env: api.env });
    const save = ['routine', 'save', session, 'Note', '--value', 'n=2'];
    expect(await run(save)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/4\. step 1: .*echo «2»/),
    });
    expect((await run([...save, '--at', 'n=4'])).code).toBe(0);

    const replay = (flags: string[]) =>
      `${LAUNCHER} routine run Note --set n=$n ${flags.join(' ')} >/dev/null 2>&1`;
    const loop = async (flags: string[]) => {
      const script = `printf '7\\ny\\n' | while read n; do ${replay(flags)}; echo $n $?; done`;
      return (await execa('bash', ['-c', script], { detached: true, env, extendEnv: false })).stdout;
    };
    expect(await loop(onDisplay(folder))).toBe('7 0\ny 0');
    const asking = [...onDisplay(folder), '--always-ask', 'shell'];
    expect(await loop(asking)).toBe('7 1\ny 1');
    expect(await loop(asking.filter((flag) => flag !== '--json'))).toBe('7 1\ny 1');
    expect(readFileSync(join(folder, 'log'), 'utf8')).toBe('9\n7\n9\ny\n');
  });
});

describe('a routine’s file', () => {
  const text = JSON.stringify(sample, null, 2);

  it('reads the same with a byte-order mark, CRLF or UTF-16', async () => {
    const clean = await readRoutineFile(fileWith(text));
    const wide = Buffer.from(`\ufeff${text}`, 'utf16le');
    for (const content of [`\ufeff${text.replaceAll('\n', '\r\n')}`, wide, Buffer.from(wide).swap16()])
      expect(await readRoutineFile(fileWith(content))).toEqual(clean);
  });

  it.each([
    [{ version: 3 }, 'Update Deskhand'],
    [{ format: 'other' }, 'not a routine'],
    [{ approval: { mode: 'never' } }, 'approval'],
    [{ values: [] }, 'uses the value “title”'],
    [{ steps: [{ type: 'memory', id: '1' }] }, 'steps.0.type'],
  ])('is refused with %j', async (change, words) => {
    await expect(readRoutineFile(fileWith(JSON.stringify({ ...sample, ...change })))).rejects.toThrow(words);
  });
});
