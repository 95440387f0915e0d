import { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openCore } from '../../../src/main/core.ts';
import { readLosses } from '../../../src/main/store/lost-limits.ts';
import { changeSettings, readSettings } from '../../../src/main/store/settings.ts';
import { sqlite } from '../../../src/main/util/sqlite.ts';
import { Memory } from '../../../src/shared/library.ts';
import { lossText } from '../../../src/shared/wording/losses.ts';
import { calls, say, tool } from '../../support/api/index.ts';
import { deskhandWith } from '../../support/deskhand.ts';
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';

const h = withHarness();
const file = () => join(h.home, 'deskhand.db');
const told = async () => lossText(await readLosses(h.core.store));
const acknowledge = async () =>
  h.core.store.acknowledgeLosses((await readLosses(h.core.store)).map(({ id }) => id));
const block = (pattern: string) =>
  h.core.rules.add({ decision: 'block', match: { type: 'command', pattern } });

function sql(statement: string): any {
  const database = new sqlite.DatabaseSync(file());
  const row = database.prepare(statement).get();
  database.close();
  return row;
}

async function expectToRun() {
  h.api.script(say('Done'));
  expect((await h.finish()).end.status).toBe('done');
}

test.each([
  ['cut to nothing', () => truncateSync(file())],
  ['removed', () => rmSync(file())],
])('after the database is %s, no command runs a task until the loss is acknowledged', async (_, harm) => {
  await block('touch *');
  await h.core.close();
  harm();
  const deskhand = deskhandWith({ ...h.api.env, DESKHAND_HOME: h.home });
  const [run, doctor] = [await deskhand.run(['run', 'Do it']), await deskhand.run(['doctor'])];
  for (const { code, stdout, stderr } of [run, doctor, await deskhand.run(['routine', 'run', 'sample'])]) {
    expect(code).toBe(1);
    expect(stdout + stderr).toMatch(/may be missing: rules, settings.*on hold.*deskhand acknowledge/s);
  }
  await h.restart();
  await expect(h.start()).rejects.toThrow(/on hold/);
  expect([h.api.requests, await h.core.store.recentSessions()]).toEqual([[], []]);
  expect(await deskhand.run(['acknowledge'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/may be missing.*Tasks run again/s),
    stderr: '',
  });
  await expectToRun();
});

test('a bad page in the search index loses nothing and holds nothing up', async () => {
  await block('touch *');
  await h.core.close();
  const { rootpage } = sql("SELECT rootpage FROM sqlite_schema WHERE name = 'search_lines'");
  writeFileSync(file(), readFileSync(file()).fill(0x55, (rootpage - 1) * 4096, rootpage * 4096));
  await h.restart();
  await expectToRun();
  expect(await h.core.rules.list()).toHaveLength(1);
  expect(await told()).toMatch(/rebuilt. Nothing was lost/);
});

test.each(['not JSON', '{"decision":"block"}'])('a rule that reads %s holds tasks up', async (body) => {
  h.api.script(say('Done'));
  const { id } = await h.finish();
  await block('touch *');
  await block('rm *');
  sql(`UPDATE documents SET body = '${body}' WHERE body LIKE '%touch%'`);
  await expect(h.start()).rejects.toThrow(/on hold/);
  await expect(h.resume(id, 'More')).rejects.toThrow(/on hold/);
  expect(await told()).toContain('Lost: 1 rule.');
  expect(await h.core.rules.list()).toMatchObject([{ match: { pattern: 'rm *' } }]);
  await acknowledge();
  await expectToRun();
  expect(sql("SELECT body FROM documents WHERE collection = 'unreadable/rules'").body).toBe(body);
});

test('a rule that goes bad during a task ends it before its next action, and it can go on later', async () => {
  const made = join(tempFolder(), 'made');
  await block('touch *');
  h.api.script(() => {
    sql("UPDATE documents SET body = '' WHERE collection = 'rules'");
    return calls(tool('bash', { command: `touch ${made}` }));
  }, say('Done'));
  const { id, end } = await h.finish();
  expect([end.status, end.problem?.cause, existsSync(made)]).toEqual([
    'failed',
    expect.stringContaining('on hold'),
    false,
  ]);
  await acknowledge();
  expect((await (await h.resume(id)).ended).status).toBe('done');
});

test('a bad setting is named, the others stay, and only one that guards holds tasks up', async () => {
  const { store } = h.core;
  await changeSettings(store, { maxCost: 1, maxSteps: 7, theme: 'dark' });
  sql(`UPDATE documents SET body = '"plaid"' WHERE id = 'theme'`);
  await store.putDocuments('memories', [['m', 4]]);
  expect(await store.documents('memories', Memory).list()).toEqual([]);
  await expectToRun();
  sql(`UPDATE documents SET body = '"lots"' WHERE id = 'maxCost'`);
  expect(await readSettings(store)).toMatchObject({ maxCost: 5, maxSteps: 7, theme: 'system' });
  expect(await told()).toMatch(/1 memory.*“Cost limit” is back at its default. Choose it again in Settings/s);
  await expect(h.start()).rejects.toThrow(/on hold/);
  await changeSettings(store, { maxCost: 1 });
  await expectToRun();
});

test('acknowledging covers only what was shown', async () => {
  await h.core.store.putDocuments('rules', [['first', 1]]);
  const shown = await readLosses(h.core.store);
  await h.core.store.putDocuments('rules', [['second', 2]]);
  await h.core.rules.list();
  await h.core.store.acknowledgeLosses(shown.map(({ id }) => id));
  await expect(h.start()).rejects.toThrow(/on hold/);
});

test('with the Base URL lost, there is no client to send the key elsewhere', async () => {
  await h.core.store.putDocuments('settings', [['baseUrl', 7]]);
  const core = await openCore({ env: { DESKHAND_HOME: h.home, ANTHROPIC_API_KEY: 'gateway-key' } });
  await expect(core.openClient()).rejects.toThrow(/on hold/);
  await core.close();
});

test('a session that lost part of its record can be read, but not continued', async () => {
  h.api.script(say('Done'));
  const { id } = await h.finish();
  sql("UPDATE events SET body = '{' WHERE type = 'usage'");
  expect((await h.core.store.events(id)).at(-1)).toMatchObject({ answer: 'Done' });
  expect(await told()).toContain(`Part of the session “Do the task” (${id}) is lost`);
  await expect(h.resume(id, 'More')).rejects.toThrow(/cannot be continued/);
  await expectToRun();
});
