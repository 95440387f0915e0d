import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openPassphrase } from '../../../src/main/secrets/passphrase.ts';
import { calls, say, startApi, tool } from '../../support/api/index.ts';
import { deskhandWith } from '../../support/deskhand.ts';
import { startDisplay, until } from '../../support/display.ts';
import { connectClient } from '../../support/mcp-client.ts';
import { tempFolder } from '../../support/temp.ts';

async function setUp(flags: string[] = [], options = {}, env = {}) {
  const deskhand = deskhandWith(env);
  const folder = tempFolder();
  writeFileSync(join(folder, 'notes.txt'), 'mine');
  const connected = await connectClient(
    deskhand.env,
    ['--workdir', folder, '--network', 'off', ...flags],
    options,
  );
  onTestFinished(() => connected.client.close());
  const lines = async (...args: string[]) => (await deskhand.run([...args, '--json'])).events;
  const card = () => until(async () => (await lines('pending'))[0], 'a card');
  return {
    ...connected,
    deskhand,
    folder,
    lines,
    card,
    notes: () => readFileSync(join(folder, 'notes.txt'), 'utf8'),
  };
}

test('with no key, a client gets a desktop whose calls are judged, redacted and recorded', async () => {
  const { client, call, lines, deskhand, card, notes, progress } = await setUp(
    [],
    {},
    { DESKHAND_SECRET_PIN: 'pin-value-4711' },
  );
  const { tools } = await client.listTools();
  const names = tools.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining([
      'computer',
      'bash',
      'str_replace_based_edit_tool',
      'install_program',
      'run_routine',
    ]),
  );
  expect(names.join()).toMatch(/browser/);
  expect(names.join()).not.toMatch(/memory|skill|run_task|approve|session/);
  expect(await lines('history')).toEqual([]);

  const look = await call('computer', { action: 'screenshot' });
  expect([look.pictures.length, look.text]).toEqual([1, expect.stringContaining('{{secret:PIN}}')]);
  expect(await call('search_memory', { query: 'a' })).toMatchObject({ isError: true });
  expect((await call('bash', { command: 'deskhand approve 1234' })).text).toContain('Blocked');
  expect(
    (await call('bash', { command: 'echo pin-value-$((4700+11)); echo theirs > notes.txt' })).text,
  ).not.toContain('4711');

  const finishing = call('finish', { summary: 'Rewrote the notes.' });
  const { id } = await card();
  await until(
    () => progress.some((message) => message.includes(`deskhand approve ${id.slice(0, 8)}`)),
    'progress',
  );
  expect(notes()).toBe('mine');
  await openPassphrase(deskhand.home).set('open sesame');
  const approving = deskhand.start(['approve', id], { terminal: true, stdin: true });
  await until(() => approving.output.stdout.includes('Passphrase'), 'the question');
  approving.send('open sesame');
  expect([(await finishing).isError, notes()]).toEqual([false, 'theirs\n']);
  expect(await lines('history')).toMatchObject([{ title: 'Work for Test agent', status: 'done', steps: 3 }]);
});

test('cancelling withdraws the card, leaving keeps staged changes for later, and the desktop closes', async () => {
  const { client, call, lines, card, notes, folder, deskhand } = await setUp(['--always-ask', 'files']);
  const cancel = new AbortController();
  const writing = call('write_file', { path: join(folder, 'new.txt'), content: 'x' }, cancel.signal);
  await card();
  cancel.abort();
  await expect(writing).rejects.toThrow();
  await until(async () => (await lines('pending')).length === 0, 'the card to go');
  const { text } = await call('bash', { command: 'ls; rm notes.txt' });
  expect(text).not.toContain('new.txt');
  await client.close();
  const [session] = await until(async () => {
    const sessions = await lines('history');
    return sessions[0].unapplied && sessions;
  }, 'the end');
  expect([notes(), readdirSync(folder)]).toEqual(['mine', ['notes.txt']]);
  await until(() => readdirSync(join(deskhand.home, 'steering')).length === 0, 'the server to end');
  expect((await deskhand.run(['show', session.id])).stdout).toMatch(/The client has left.(?!.*resume)/s);
  expect((await deskhand.run(['resume', session.id])).stderr).toContain('driven by Test agent');
  expect((await deskhand.run(['changes', session.id, '--apply'])).code).toBe(0);
  expect(readdirSync(folder)).toEqual([]);
});

test('a desktop that cannot be opened is named to the client', async () => {
  const screen = await startDisplay({ wm: false });
  onTestFinished(() => screen.stop());
  const flags = [
    '--display',
    screen.address.display,
    '--xauthority',
    screen.xauthority,
    '--monitor',
    'Attic',
  ];
  const { client } = await connectClient(deskhandWith().env, flags);
  onTestFinished(() => client.close());
  await expect(client.listTools()).rejects.toThrow('Attic');
});

test.for([{ modern: true }, { modern: false }])(
  'the person answers in a client that they enabled for it: %o',
  async ({ modern }) => {
    const asked: string[] = [];
    const onQuestion = (message: string) => asked.push(message) > 1;
    const { call, client } = await setUp(['--ask', 'every', '--ask-in-client'], { modern, onQuestion });
    expect(await call('bash', { command: 'touch one' })).toMatchObject({
      isError: true,
      text: expect.stringContaining('denied'),
    });
    expect((await call('bash', { command: 'ls' })).text).toMatch(/^notes.txt\n/);
    expect(asked).toEqual([expect.stringContaining('touch one'), expect.stringContaining('ls')]);
    expect(client.getNegotiatedProtocolVersion()).toBe(modern ? '2026-07-28' : '2025-11-25');
  },
);

test('another client is never asked, a whole task keeps the options, and Stop holds', async () => {
  const api = await startApi();
  onTestFinished(api.stop);
  const asked: string[] = [];
  const { call, card, deskhand } = await setUp(
    ['--ask', 'every'],
    { onQuestion: (text: string) => asked.push(text) > 0 },
    api.env,
  );
  expect((await call('run_task', { task: 'List', ask: 'never' })).isError).toBe(true);
  api.script(calls(tool('bash', { command: 'ls' })), ({ results, userText }) =>
    say(`${results[0]!.text} ${userText}`),
  );
  const running = call('run_task', { task: 'List the files' });
  await deskhand.run(['deny', (await card()).id, '--note', 'Not today']);
  expect((await running).text).toMatch(/denied.*Not today/);

  const waiting = call('bash', { command: 'ls' });
  await card();
  await deskhand.run(['stop']);
  for (const result of [
    await waiting,
    await call('computer', { action: 'screenshot' }),
    await call('run_routine', { name: 'sample' }),
  ])
    expect(result).toMatchObject({ isError: true, text: expect.stringContaining('The person stopped') });
  expect([asked, api.rejections]).toEqual([[], []]);
});
