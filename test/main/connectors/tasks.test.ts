import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ownTools } from '../../../src/main/mcp/own-tools.ts';
import { ClientWork } from '../../../src/main/mcp/work.ts';
import { newTaskId } from '../../../src/main/queue/runner.ts';
import { changeSettings } from '../../../src/main/store/settings.ts';
import { nameValue } from '../../../src/shared/routines/edits.ts';
import { stepWords } from '../../../src/shared/routines/step-words.ts';
import { DEFAULT_SETTINGS } from '../../../src/shared/tasks/settings.ts';
import { calls, say, tool } from '../../support/api/index.ts';
import { startPlatform } from '../../support/api/platforms.ts';
import { withHarness } from '../../support/harness.ts';
import { currentOnly, everything, filesystem, unruly } from '../../support/mcp/servers.ts';
import { tempFolder } from '../../support/temp.ts';

const TOKEN = 'canary-5f2a91c7';
const h = withHarness({ env: { DESKHAND_SECRET_pin: 'pin-774411' } });
const use = (connector: string, name: string, input?: object) =>
  calls(tool('use_connector', { connector, tool: name, arguments: input }));
/** What the model was told of each turn's call. */
const told = () => h.api.requests.slice(1).map(({ results }) => results[0]?.text);

async function add(name: string, words: string[], more = {}) {
  const connectors = await h.core.connectors();
  await connectors.add({ name, words, ...more });
  return { connectors, shown: await connectors.check(name) };
}

async function addUnruly(more: string[] = [], given = {}) {
  const file = join(tempFolder(), 'notes');
  const notes = (kind: string) =>
    [...readFileSync(file, 'utf8').matchAll(new RegExp(`^${kind} (.*)`, 'gm'))].map(([, text]) => text);
  return { file, notes, ...(await add('odd', unruly(file, ...more), given)) };
}

async function answer(task: any, index: number, given: object = {}) {
  const card = await task.event('approval_requested', index);
  task.controls.answer({ id: card.id, decision: 'approve', ...given });
  return card;
}

test('a tool asks until it is allowed, a read-only one too, and folder rules hold for its arguments', async () => {
  const folder = tempFolder();
  const [note, other] = [join(folder, 'note.txt'), join(folder, 'other.txt')];
  mkdirSync(join(folder, 'Tax returns'));
  writeFileSync(join(folder, 'Tax returns/2026.txt'), 'private figures');
  writeFileSync(join(folder, '.env'), 'A=1');
  symlinkSync('Tax returns', join(folder, 'link'));
  const { shown } = await add('files', filesystem(folder));
  expect(shown).toMatchObject({ state: 'ready', about: expect.stringContaining('MCP 2025-11-25') });
  await h.core.rules.add({ decision: 'block', match: { type: 'path', path: join(folder, 'Tax returns') } });
  const read = (path: string) => use('files', 'read_text_file', { path });
  h.api.script(
    use('files', 'write_file', { path: note, content: 'one\ntwo\n' }),
    use('files', 'write_file', { path: note, content: 'draft' }),
    use('files', 'write_file', { path: other, content: 'x' }),
    use('files', 'write_file', { path: other, content: 'y' }),
    read(note),
    read(join(folder, 'Tax returns/2026.txt')),
    read('Tax returns/2026.txt'),
    use('files', 'read_multiple_files', { paths: [note, join(folder, 'link/2026.txt')] }),
    read(join(h.home, 'deskhand.db')),
    read('.env'),
    use('files', 'directory_tree', { path: folder }),
    use('files', 'write_file', { path: note }),
    say('Done'),
  );
  const task = await h.start({ mode: 'risky', connectors: ['files'] });

  await task.event('approval_requested');
  expect(task.ofType('step_proposed')[0].description.text).toBe(`path: ${note}\ncontent: |\n  one\n  two`);
  await answer(task, 0, { decision: 'deny' });
  await task.event('approval_requested', 1);
  expect(existsSync(note)).toBe(false);
  await answer(task, 1, { text: `path: ${note}\ncontent: |\n  edited` });
  await answer(task, 2, { remember: 'task' });
  expect((await answer(task, 3, { remember: 'always' })).reason).toContain('says that it only reads');
  const [key, tree] = [
    await answer(task, 4, { decision: 'deny' }),
    await answer(task, 5, { decision: 'deny' }),
  ];
  await task.ended;

  expect([key.findings[0].risk, key.offer, tree.offer]).toEqual(['credential', undefined, undefined]);
  expect(tree.reason).toContain('a folder that you blocked');
  expect(task.outcomes().join(' ')).toBe(
    'denied done done done done blocked blocked blocked blocked denied denied failed',
  );
  expect([readFileSync(other, 'utf8'), told()[4]]).toEqual(['y', 'edited\n']);
  expect(told().at(-1)).toMatch(/lack content.*"required"/s);
  expect(JSON.stringify(h.api.requests.at(-1)!.body)).not.toContain('private figures');
});

test('results of each kind arrive without secrets, and site rules hold even with “never”', async () => {
  process.env.UNRELATED_KEY = 'not-for-servers';
  await add('all', everything, { pairs: [`API_TOKEN=${TOKEN}`] });
  await add('new', currentOnly);
  await h.core.rules.add({ decision: 'block', match: { type: 'site', site: 'bank.example' } });
  const echo = (message: string) => use('all', 'echo', { message });
  h.api.script(
    use('all', 'get-env'),
    use('all', 'get-tiny-image'),
    use('all', 'get-structured-content', { location: 'Chicago' }),
    use('all', 'get-sum', { a: 'one', b: 2 }),
    echo('{{secret:pin}}'),
    echo('{{secret:all.API_TOKEN}}'),
    echo('See HTTPS://www.Bank.example/pay.'),
    echo('teller@bank.example'),
    use('new', 'greet'),
    say('Done'),
  );
  const task = await h.finish({ connectors: ['all', 'gone'] });
  delete process.env.UNRELATED_KEY;

  expect(task.outcomes().join(' ')).toBe('done done done failed done blocked blocked blocked failed');
  expect(JSON.parse(told()[0]!).API_TOKEN).toBe('{{secret:all.API_TOKEN}}');
  expect(h.api.requests[2]!.results[0]!.pictures).toHaveLength(1);
  expect([told()[2], told()[4], told()[8]]).toEqual([
    expect.stringContaining('"humidity"'),
    'Echo: {{secret:pin}}',
    expect.stringContaining('This task has no connector “new”'),
  ]);
  expect(task.ofType('notice').at(-1).text).toContain('“gone” is not set up');
  const stored = [await h.core.store.events(task.id), await h.core.store.listDocuments('connectors')];
  expect(JSON.stringify([stored, h.api.requests.at(-1)!.body])).not.toMatch(
    /canary|pin-7744|not-for-servers/,
  );
  expect((await (await h.core.connectors()).show('new')).about).toBe('current 1 · MCP 2026-07-28');
});

test('a server that hangs, dies, floods or changes gives a clear error, and leaves nothing running', async () => {
  const { notes, connectors } = await addUnruly([], { timeoutSeconds: 3, pairs: [`API_TOKEN=${TOKEN}`] });
  const names = ['hang', 'die', 'flood', 'long', 'change', 'send'];
  await connectors.setPolicy(
    'odd',
    names.map((name) => ({ name })),
    'allow',
  );
  h.api.script(
    ...names.slice(0, 4).map((name) => use('odd', name)),
    calls(tool('read_connector_result', { offset: 16_000 })),
    use('odd', 'change'),
    use('odd', 'send'),
    calls(tool('find_connector_tools', { query: 'send' })),
    use('odd', 'send'),
    use('odd', 'nothing'),
    say('Done'),
  );
  const task = await h.start({ mode: 'risky', connectors: ['odd'] });
  await task.event('approval_requested');
  expect((await connectors.show('odd')).tools[0]).toMatchObject({ policy: 'default', changed: true });
  expect((await answer(task, 0, { remember: 'always' })).reason).toContain('changed since you allowed it');

  expect((await task.ended).status).toBe('done');
  expect(told()).toEqual([
    expect.stringMatching(/did not answer within 3 s\..*may have taken effect/s),
    expect.stringMatching(/ended with exit status 3\..*Out of luck/s),
    expect.stringContaining('sent more than 16 MB'),
    expect.stringMatching(/^a{15995}\{\{sec\n\(\d+ more characters/),
    expect.stringMatching(/^ret:odd.API_TOKEN\}\}b+END$/),
    'Changed',
    expect.stringMatching(/has changed its tool “send”, so it was not called/),
    expect.stringContaining('a copy to someone else'),
    'Sent {}',
    expect.stringContaining('has no tool “nothing”'),
  ]);
  expect(notes('call')).toEqual(names);
  expect(await h.core.rules.list()).toHaveLength(names.length);
  const isRunning = (pid: string) =>
    existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  await expect.poll(() => notes('pid').filter(isRunning)).toEqual([]);
});

test('Stop ends a call that waits, and a server that is not used is not started', async () => {
  const { notes } = await addUnruly();
  h.api.script(say('Nothing to do'), use('odd', 'hang'));
  await h.finish({ connectors: ['odd'] });
  expect(notes('pid')).toHaveLength(2);
  const task = await h.start({ connectors: ['odd'] });
  await expect.poll(() => notes('call')).toEqual(['hang']);
  task.run.stop();
  expect([(await task.ended).status, task.outcomes()]).toEqual(['stopped', ['unknown']]);
});

test.each(['anthropic', 'local'])(
  'two hundred tools add little to a request to %s, and each can be called',
  async (provider) => {
    if (provider === 'local') {
      const host = await startPlatform('local', h.api);
      onTestFinished(host.stop);
      const local = { ...DEFAULT_SETTINGS.local, baseUrl: host.url, model: 'qwen3-vl' };
      await changeSettings(h.core.store, { provider, local });
    }
    await addUnruly(['200']);
    h.api.script(
      say('No connector'),
      calls(tool('find_connector_tools', { query: 'archive the shelf 173' })),
      use('odd', 'archive_shelf_173'),
      say('Done'),
    );
    await h.finish();
    await h.finish({ connectors: ['odd'] });
    const [without, first, ...later] = h.api.requests;
    const size = ({ body }: any) => JSON.stringify([body.tools, body.system]).length;
    expect(JSON.stringify(without!.body)).not.toContain('connector');
    expect(size(first) - size(without)).toBeLessThan(5800);
    expect(later.map(({ results }) => results[0]!.text)).toEqual([
      expect.stringMatching(/^odd: archive_shelf_173\n.*\nArguments: \{/),
      'Shelf 173',
    ]);
  },
);

test('a routine replays a call behind the same card, and its approval holds for that tool and that person', async () => {
  const { file, notes, connectors } = await addUnruly();
  const { routines } = h.core;
  const find = calls(tool('find_connector_tools', { query: 'send' }));
  h.api.script(find, use('odd', 'send', { to: 'ada@mail.example', format: 'odd' }), say('Done'));
  const recorded = await h.finish({ text: 'Write to ada@mail.example, odd style', connectors: ['odd'] });
  const draft = await routines.draftFrom(recorded.id);
  expect([draft.flags, draft.steps.map((step) => stepWords(step).title)]).toEqual([
    [],
    ['Use the tool “send” of the connector “odd”'],
  ]);
  const named = nameValue(nameValue(draft, { text: 'ada@mail.example', name: 'who' }), {
    text: 'odd',
    name: 'how',
  });
  await routines.save({ ...named, name: 'Write' });

  const [options, values] = [h.options({ mode: 'risky' }), { who: `o'b"o@mail.example`, how: 'plain' }];
  async function replay() {
    const made = await routines.taskFor('Write', values, { options, useModel: false });
    return h.launch({ id: newTaskId(), ...made });
  }
  const task = await replay();
  await answer(task, 0);
  expect((await task.ended).status).toBe('done');
  expect(task.ofType('step_finished')[0].view.text).toBe(
    `Sent {"to":"o'b\\"o@mail.example","format":"plain"}`,
  );
  expect([notes('call'), h.api.requests.length]).toEqual([['send', 'send'], 3]);

  const card = await routines.approvals.cardFor({ routine: 'Write', rows: [values], options });
  await routines.approvals.approve({ card: card!.id, scope: 'always' });
  expect((await (await replay()).ended).status).toBe('done');

  const runRoutine = ownTools(h.core, new ClientWork(h.core), false)[2]!;
  const cancel = new AbortController();
  const onEvent = ({ type }: any) => type === 'approval_requested' && cancel.abort();
  const fromClient = (more = {}) =>
    runRoutine.run(
      { name: 'Write', values },
      { ...options, client: 'Agent', ...more },
      { signal: cancel.signal, onEvent },
    );
  await expect(fromClient()).rejects.toThrow('uses the connector “odd”');
  expect([(await fromClient({ connectors: ['odd'] })).failed, cancel.signal.aborted]).toEqual([true, true]);
  expect(notes('call')).toHaveLength(3);

  appendFileSync(file, 'call change\n');
  const changed = await replay();
  expect((await answer(changed, 0, { remember: 'always' })).offer.text).toContain('the tool of step 1');
  await changed.ended;
  expect((await (await replay()).ended).status).toBe('done');

  await connectors.remove('odd');
  expect((await (await replay()).ended).answer).toContain('needs the connector “odd”');
});
