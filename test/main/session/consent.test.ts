import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { calls, computer, held, say, think, tool } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { startRecorder } from '../../support/recorder.ts';
import { tempFolder } from '../../support/temp.ts';

const h = withHarness({ env: { DESKHAND_SECRET_PIN: 'canary-7Q2' } });
const click = computer('left_click', { coordinate: [200, 200] });
const bash = (command: string) => tool('bash', { command });
let workFolder: string;
const read = (name: string) => readFileSync(join(workFolder, name), 'utf8');

beforeEach(() => {
  workFolder = tempFolder();
  for (const name of ['keep.txt', 'count.txt', 'a.txt', 'b.txt']) writeFileSync(join(workFolder, name), '');
});

test('an action waits for its approval, and two approvals run it once', async () => {
  h.api.script(calls(bash('echo x >> count.txt')), say('Done'));
  const task = await h.start({ mode: 'risky', workFolder });
  const { id } = await task.event('approval_requested');
  expect(read('count.txt')).toBe('');
  const answers = [{ id: 'another' }, { id }, { id }].map((given) =>
    task.controls.answer({ ...given, decision: 'approve' }),
  );
  expect(answers).toEqual([false, true, false]);
  await task.ended;
  expect(read('count.txt')).toBe('x\n');
  expect(task.ofType('step_started')[0].allowed.by).toBe('person');
});

test('a message, a pause, a resume and a change of mode are no consent', async () => {
  h.api.script(calls(bash('rm keep.txt')), say('Done'));
  const task = await h.start({ mode: 'risky', workFolder });
  const { id } = await task.event('approval_requested');
  task.controls.tell('do not run that');
  task.controls.pause('person', { cause: 'Paused.', fix: '' });
  task.controls.resume();
  await task.run.changeOptions({ approval: { mode: 'never', kinds: {} } });
  expect((await h.core.store.summary(task.id)).status).toBe('waiting');
  expect(task.controls.answer({ id, decision: 'deny' })).toBe(true);
  await task.ended;
  expect(existsSync(join(workFolder, 'keep.txt'))).toBe(true);
  expect(h.api.requests[1]!.userText).toContain('do not run that');
});

test('a denial stops the batch, and its note reaches the model as the person’s words', async () => {
  h.api.script(
    calls(click, computer('type', { text: 'hi' }), computer('key', { text: 'Return' })),
    say('Done'),
  );
  const task = await h.start({ mode: 'every' });
  const request = await task.event('approval_requested');
  expect(request).toMatchObject({
    picture: { width: 1280 },
    next: ['Type “hi”', expect.stringMatching(/Return|Enter/)],
  });
  task.controls.answer({ id: request.id, decision: 'deny', note: 'use the draft button' });
  await task.ended;
  expect(await h.recorder.events('ButtonPress', 'KeyPress')).toEqual([]);
  expect(h.api.requests[1]!.results.map(({ isError }) => isError)).toEqual([true, true, true]);
  expect(h.api.requests[1]!.userText).toContain('use the draft button');
  expect(h.api.requests[1]!.results[0]!.text).not.toContain('draft');
});

test('looking never asks, and each kind can ask or be blocked by itself', async () => {
  h.api.script(calls(computer('screenshot'), computer('wait', { duration: 0.01 })), say('Done'));
  expect((await h.finish({ mode: 'every' })).outcomes()).toEqual(['done', 'done']);

  h.api.script(calls(click, computer('key', { text: 'a' }), computer('type', { text: 'b' })), say('Done'));
  const task = await h.start({ mode: 'never', kinds: { key: 'ask', type: 'block' } });
  task.controls.answer({ id: (await task.event('approval_requested')).id, decision: 'approve' });
  await task.ended;
  expect(task.outcomes()).toEqual(['done', 'done', 'blocked']);
  expect(await h.recorder.text()).toBe('a');
});

test('a stricter switch holds from the next action, and a block even for one already approved', async () => {
  h.api.script(calls(bash('touch first'), bash('touch second')), say('Done'));
  const task = await h.start({ mode: 'never', kinds: { shell: 'ask' }, workFolder });
  const first = await task.event('approval_requested');
  await task.run.changeOptions({ approval: { mode: 'every', kinds: {} } });
  task.controls.answer({ id: first.id, decision: 'approve' });
  const second = await task.event('approval_requested', 1);
  await task.run.changeOptions({ approval: { mode: 'every', kinds: { shell: 'block' } } });
  task.controls.answer({ id: second.id, decision: 'approve' });
  await task.ended;
  expect(task.outcomes()).toEqual(['done', 'blocked']);
  expect(existsSync(join(workFolder, 'second'))).toBe(false);
});

test('the approval mode survives a restart, and a request that was waiting is not run', async () => {
  h.api.script(calls(bash('touch m')), calls(bash('touch m')), say('Done'));
  const task = await h.start({ mode: 'every', workFolder });
  await task.event('approval_requested');
  await h.restart();
  const again = await h.resume(task.id);
  again.controls.answer({ id: (await again.event('approval_requested')).id, decision: 'deny' });
  await again.ended;
  expect(existsSync(join(workFolder, 'm'))).toBe(false);
});

test('an approved click does nothing if another window has come over its target', async () => {
  h.api.script(calls(click), say('Done'));
  const task = await h.start({ mode: 'every' });
  const { id } = await task.event('approval_requested');
  const cover = h.display.launch('xterm', ['-T', 'Cover', '-geometry', '80x24+100+100']);
  try {
    await h.display.findWindow('Cover');
    task.controls.answer({ id, decision: 'approve' });
    await task.ended;
  } finally {
    await cover.stop();
  }
  expect(task.outcomes()).toEqual(['stale']);
  expect(task.ofType('step_started')).toEqual([]);
  expect(h.api.requests[1]!.newPictures).toHaveLength(1);
  expect(h.api.requests[1]!.results).toMatchObject([
    { isError: true, text: expect.stringContaining('changed') },
  ]);
});

test('the person can edit a command first, and the model is told; a block still holds', async () => {
  await h.core.rules.add({ decision: 'block', match: { type: 'command', pattern: 'rm keep.txt' } });
  h.api.script(calls(bash('rm a.txt'), bash('rm a.txt')), say('Done'));
  const task = await h.start({ mode: 'risky', workFolder });
  for (const [index, text] of ['rm b.txt', 'rm keep.txt'].entries()) {
    task.controls.answer({
      id: (await task.event('approval_requested', index)).id,
      decision: 'approve',
      text,
    });
  }
  await task.ended;
  expect(readdirSync(workFolder).sort()).toEqual(['a.txt', 'count.txt', 'keep.txt']);
  expect(task.outcomes()).toEqual(['done', 'blocked']);
  expect(h.api.requests[1]!.results[0]!.text).toMatch(/edited[\s\S]*rm b\.txt/);
});

test('an unreadable program can be trusted for one task, and only for that', async () => {
  h.api.script(
    calls(click, computer('left_click', { coordinate: [400, 400] })),
    say('Done'),
    calls(click),
    say('Done'),
  );
  const task = await h.start({ mode: 'risky' });
  const { id, offer } = await task.event('approval_requested');
  expect(offer).toEqual({ text: expect.stringContaining('including sending and paying'), scopes: ['task'] });
  expect(() => task.controls.answer({ id, decision: 'approve', remember: 'always' })).toThrow(
    /cannot be remembered/,
  );
  task.controls.answer({ id, decision: 'approve', remember: 'task' });
  await task.ended;
  expect(task.ofType('step_started').map(({ allowed }) => allowed.by)).toEqual(['person', 'rule']);
  await (await h.start({ mode: 'risky' })).event('approval_requested');
});

test('where nothing is staged, making and copying a file runs, and changing any file asks', async () => {
  const commands = ['echo 1 > made', 'cp keep.txt copy', 'echo 2 >> made'];
  h.api.script(calls(...commands.map(bash)), say('Done'));
  const task = await h.start({ mode: 'risky', workFolder });
  expect((await task.event('approval_requested')).step).toBe(3);
});

test('Deskhand’s own window, shortcuts and data are refused in every mode', async () => {
  const panel = await startRecorder(h.display, { name: 'Panel', geometry: '300x300+600+100' });
  try {
    await h.display.run(
      'xdotool',
      'set_window',
      '--class',
      'deskhand',
      '--classname',
      'deskhand',
      panel.window,
    );
    const attempts = [
      computer('left_click', { coordinate: [700, 200] }),
      computer('type', { text: 'y' }),
      computer('key', { text: 'Control+Alt+Y' }),
      bash(`cat ${h.home}/deskhand.db`),
      tool('write_file', { path: `${h.home}/skills/x`, content: '' }),
    ];
    h.api.script(...attempts.map((attempt) => calls(attempt)), say('Done'));
    expect((await h.finish({ mode: 'never' })).outcomes()).toEqual(attempts.map(() => 'blocked'));
    expect(await panel.events('ButtonPress', 'KeyPress')).toEqual([]);
  } finally {
    panel.stop();
    await h.display.run('xdotool', 'windowfocus', '--sync', h.recorder.window);
  }
});

test('a blocked edit puts no line of its file into the log', async () => {
  const workFolder = tempFolder();
  const path = `${workFolder}/a`;
  writeFileSync(path, 'out of bounds\n');
  const insert = { command: 'insert', path, insert_line: 1, insert_text: 'x' };
  h.api.script(calls(tool('str_replace_based_edit_tool', insert)), say('Done'));
  const task = await h.finish({ kinds: { files: 'block' }, workFolder });
  expect(task.outcomes()).toEqual(['blocked']);
  expect(JSON.stringify(await h.core.store.events(task.id))).not.toContain('out of bounds');
});

test('a secret is typed and used, and its value is in no request, event or stored file', async () => {
  h.api.script(
    calls(computer('type', { text: '{{secret:PIN}}' })),
    calls(
      bash('echo {{secret:PIN}} | tee used; head -c3 used; sleep 0.05; tail -c+4 used; seq 30000; cat used'),
    ),
    calls(tool('str_replace_based_edit_tool', { command: 'view', path: join(workFolder, 'used') })),
    calls(computer('type', { text: '{{secret:OTHER}}' })),
    say('Done'),
  );
  const task = await h.start({ workFolder, text: 'The PIN is canary-7Q2' });
  const { id, reason } = await task.event('approval_requested');
  expect(reason).toContain('Recorder does not say where its text is, so Deskhand cannot cover the secret');
  task.controls.answer({ id, decision: 'approve' });
  await task.ended;
  expect(await h.recorder.text()).toBe('canary-7Q2');
  expect(read('used')).toBe('canary-7Q2\n');
  expect(task.outcomes()).toEqual(['done', 'done', 'done', 'blocked']);
  expect(h.api.requests[0]!.system).toContain('{{secret:PIN}}');
  const streamed = task.live.map(({ text }) => text ?? '').join('');
  expect(JSON.stringify([h.api.requests.map(({ body }) => body), task.events, streamed])).not.toContain(
    'canary-7Q2',
  );
  await h.core.close();
  const holders = readdirSync(h.home, { recursive: true, encoding: 'utf8' }).filter(
    (name) =>
      statSync(join(h.home, name)).isFile() && readFileSync(join(h.home, name)).includes('canary-7Q2'),
  );
  expect(holders).toEqual([]);
});

test('a secret that the model reads off the screen and repeats is neither stored nor sent back', async () => {
  h.api.script(
    calls(think('Looking.'), computer('screenshot')),
    calls(think('It shows canary-7Q2.'), 'The PIN is canary-7Q2', bash('echo canary-7Q2')),
    calls(think('Looking again.'), computer('screenshot')),
    say('Done'),
  );
  const routine = { id: 'r', name: 'r', values: { pin: 'canary-7Q2' }, useModel: false };
  const task = await h.finish();
  expect(task.end.status).toBe('done');
  const others = [
    task.run.log.redacted({ type: 'options_changed', options: h.options({ routine }) }),
    task.run.log.redacted({ type: 'conversation_started', system: 'A skill: canary-7Q2', tools: [] }),
  ];
  const kept = [h.api.requests.map(({ body }) => body), await h.core.store.events(task.id), others];
  expect(JSON.stringify(kept)).not.toContain('canary-7Q2');
});

test('a message that came first is read before anything is asked', async () => {
  const reply = held(calls(bash('rm keep.txt')));
  h.api.script(reply, say('Left it'));
  const task = await h.start({ mode: 'risky', workFolder });
  await reply.reached;
  task.controls.tell('Keep the file');
  reply.release();
  await task.ended;
  expect([task.outcomes(), task.ofType('approval_requested')]).toEqual([['skipped'], []]);
});

test('an approved command does nothing if it has come to risk more than the card showed', async () => {
  h.api.script(calls(bash('rm a.txt; echo x > fresh.txt')), say('Done'));
  const task = await h.start({ mode: 'risky', workFolder });
  const { id } = await task.event('approval_requested');
  writeFileSync(join(workFolder, 'fresh.txt'), 'mine');
  task.controls.answer({ id, decision: 'approve' });
  await task.ended;
  expect([task.outcomes(), read('fresh.txt')]).toEqual([['stale'], 'mine']);
});

test('Enter in a terminal asks about a command that was typed before the session was resumed', async () => {
  const terminal = h.display.launch('xterm', ['-T', 'Terminal', '-e', 'cat']);
  try {
    await h.display.run('xdotool', 'windowfocus', '--sync', String(await h.display.findWindow('Terminal')));
    h.api.script(calls(computer('type', { text: 'rm keep.txt' })), say('Typed'));
    const first = await h.finish({ mode: 'risky', workFolder });
    h.api.script(calls(computer('key', { text: 'Return' })), say('Done'));
    const again = await h.resume(first.id, 'Go on');
    expect((await again.event('approval_requested')).reason).toContain('what is on the line');
  } finally {
    await terminal.stop();
    await h.display.run('xdotool', 'windowfocus', '--sync', h.recorder.window);
  }
});

test('a rule about keys holds however they are written, and one that could never match is refused', async () => {
  const add = (chord: string) => h.core.rules.add({ decision: 'block', match: { type: 'keys', chord } });
  for (const chord of ['Del + Control', 'Page Down', 'ctrl+,', 'ctrl++', 'Shift+Enter', 'Strg+PgUp'])
    await add(chord);
  expect((await h.core.rules.list()).map(({ match }: any) => match.chord)).toEqual([
    'ctrl+delete',
    'page_down',
    'ctrl+comma',
    'ctrl+plus',
    'shift+return',
    'ctrl+page_up',
  ]);
  await expect(add('ctrl+nokey')).rejects.toThrow('no key named “nokey”');
});
