import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { localFiles } from '../../../src/main/files/local.ts';
import { eraseStoredSecret, findStoredSecret } from '../../../src/main/history/erasing.ts';
import { writeExport } from '../../../src/main/history/export.ts';
import { undoEdit } from '../../../src/main/tools/editor/undo.ts';
import { calls, held, say, think, tool } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';

const SECRET = 'Wombat_7Q2!Zanzibar';
const ANY_PART = /wombat|zanzib/i;
const h = withHarness();
const bash = (command: string) => tool('bash', { command });
const save = () => h.core.secrets.save({ name: 'PW', value: SECRET, place: 'memory' });
const query = { offset: 0, limit: 10 };

/** The files and folders in the data folder that have part of the secret in their name or their bytes. */
const holders = () =>
  readdirSync(h.home, { recursive: true, encoding: 'utf8' }).filter((name) => {
    const path = join(h.home, name);
    return ANY_PART.test(name) || (statSync(path).isFile() && ANY_PART.test(readFileSync(path, 'latin1')));
  });

/** Its folder is named after the start of the secret, and a title and a long output hold it too. */
function runWithSecret() {
  h.api.script(
    calls(think('Checking.'), bash('pwd; echo kept > note.txt')),
    calls(think(`It is ${SECRET}.`), bash(`echo ${'x'.repeat(45)} '${SECRET}'; seq 9000`)),
    calls(think('Nearly there.'), bash('true')),
    say(`Signed in with ${SECRET}, and after a good many more words than fit there is a needle.`),
  );
  return h.finish({ text: `Sign in to it with ${SECRET} please` });
}

test('a secret that is saved later is hidden in views, exports and follow-ups', async () => {
  const { id } = await runWithSecret();
  const { history, store, secrets } = h.core;
  expect((await history.summary(id)).workFolder).toContain('with-wombat-');
  await save();
  const file = join(tempFolder(), 'export');
  const exported = async (format: 'html' | 'json') => {
    await writeExport(store, await secrets.load(), { session: id, file, format, pictures: false });
    return readFileSync(file, 'utf8');
  };
  const views = [
    await history.recentSessions(),
    ...(await Promise.all(
      ['needle', 'more', 'fit', 'words', 'signed'].map((text) => history.findSessions({ ...query, text })),
    )),
    await history.shownEvents(id),
    new TextDecoder().decode(await history.shownEventsJson(id)),
    await exported('html'),
    await exported('json'),
  ];
  for (const view of views) {
    expect(JSON.stringify(view)).toContain('{{secret:PW}}');
    expect(JSON.stringify(view)).not.toMatch(ANY_PART);
  }

  const sent = h.api.requests.length;
  h.api.script(calls(bash('pwd; cat note.txt')), say('Done'));
  const next = await h.resume(id, 'Once more');
  expect((await next.ended).status).toBe('done');
  expect(next.ofType('step_finished')[0].view.output).toMatch(/-task-[\da-f]{6}\nkept\n$/);
  expect(JSON.stringify(h.api.requests.slice(sent).map(({ body }) => body))).not.toMatch(ANY_PART);
  // Nothing is erased unasked.
  expect((await store.summary(id)).task).toContain(SECRET);
});

test('a new work folder is not named after a secret in another case', async () => {
  await save();
  h.api.script(say('Done'));
  const { id } = await h.finish({ text: `Try ${SECRET.toUpperCase()}` });
  expect((await h.core.store.summary(id)).workFolder).not.toMatch(ANY_PART);
});

test('erasing leaves it in no stored file, and Undo, search and follow-ups still work', async () => {
  const first = await runWithSecret();
  const workFolder = tempFolder();
  const path = join(workFolder, 'app.conf');
  const original = `password=${SECRET}\n${'\n'.repeat(20)}port=1\n`;
  writeFileSync(path, original);
  const edit = { command: 'str_replace', path, old_str: 'port=1', new_str: 'port=2' };
  h.api.script(calls(tool('str_replace_based_edit_tool', edit)), say('Done'));
  const second = await h.finish({ workFolder });
  const { store } = h.core;
  await store.putDocuments('memories', [['m', { id: 'm', content: `The password is ${SECRET}` }]]);
  const backup = join(h.home, 'deskhand.backup-v1-test.db');
  const database = new DatabaseSync(join(h.home, 'deskhand.db'));
  database.prepare('VACUUM INTO ?').run(backup);
  database.close();
  await save();

  expect(await findStoredSecret(h.core, 'PW')).toEqual({ sessions: 2, others: 1, files: [backup] });
  expect(await eraseStoredSecret(h.core, 'PW')).toEqual({ sessions: 0, others: 0, files: [] });
  expect(holders()).toEqual([]);
  expect(await store.findSessions({ ...query, text: 'wombat' })).toEqual([]);
  expect(await store.findSessions({ ...query, text: 'needle' })).toMatchObject([{ id: first.id }]);
  expect(existsSync(join((await store.summary(first.id)).workFolder, 'note.txt'))).toBe(true);
  await undoEdit({ store, session: second.id, step: 1, files: localFiles() });
  expect(readFileSync(path, 'utf8')).toBe(original);
  h.api.script(say('Done'));
  expect((await (await h.resume(first.id, 'Once more')).ended).status).toBe('done');
});

test('erasing waits for a running task that holds it', async () => {
  const reply = held(say('Done'));
  h.api.script(reply);
  const task = await h.start({ text: `Use ${SECRET}` });
  await reply.reached;
  await save();
  await expect(eraseStoredSecret(h.core, 'PW')).rejects.toThrow('still running');
  reply.release();
  await task.ended;
});
