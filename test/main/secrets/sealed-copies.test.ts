import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { undoStep } from '../../../src/main/app/desktops/undo.ts';
import { restore } from '../../../src/main/history/staged-work.ts';
import { bytesOfCopy, storedCopy } from '../../../src/main/secrets/sealed-copies.ts';
import { createSecretSet } from '../../../src/main/secrets/secret-set.ts';
import { calls, say, tool } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { startKeyring } from '../../support/keyring.ts';
import { tempFolder } from '../../support/temp.ts';

const VALUE = 'pässword-7Qx91';
const CONFIG = `port=1\npassword=${VALUE}\n`;
const env: Record<string, string> = {};
const harness = withHarness({ env });
const secrets = createSecretSet([{ info: { name: 'PW', place: 'memory' }, value: VALUE }]);
const edit = (path: string) =>
  tool('str_replace_based_edit_tool', { command: 'str_replace', path, old_str: 'port=1', new_str: 'port=2' });
const filesIn = (folder: string) =>
  (readdirSync(folder, { recursive: true }) as string[])
    .map((path) => join(folder, path))
    .filter((path) => statSync(path).isFile());
const holdsValue = (path: string) =>
  (['utf8', 'utf16le', 'latin1'] as const).some((form) => readFileSync(path).includes(VALUE, 0, form));

/** The keys that this process remembers go by their folder, so a copy of it makes it look again. */
function moveKeys({ lose = false } = {}) {
  const [from, to] = [process.env.XDG_STATE_HOME!, tempFolder()];
  if (!lose) cpSync(from, to, { recursive: true });
  vi.stubEnv('XDG_STATE_HOME', to);
  return from;
}

beforeEach(() => void moveKeys({ lose: true }));
afterEach(() => vi.unstubAllEnvs());

async function editConfig() {
  const workFolder = tempFolder();
  const contents = {
    'app.conf': Buffer.from(CONFIG),
    'wide.txt': Buffer.from(`\ufeff${CONFIG}`, 'utf16le'),
    'legacy.txt': Buffer.from(CONFIG, 'latin1'),
    'large.db': Buffer.concat([randomBytes(2 ** 21), Buffer.from(CONFIG)]),
    'plain.txt': Buffer.from('nothing to hide'),
  };
  for (const [name, bytes] of Object.entries(contents)) writeFileSync(join(workFolder, name), bytes);
  const conf = join(workFolder, 'app.conf');
  const remove = tool('bash', { command: 'rm wide.txt legacy.txt large.db plain.txt' });
  harness.api.script(calls(edit(conf), tool('undo_edit', { path: conf }), edit(conf), remove), say('Done.'));
  const task = await harness.finish({ workFolder });
  expect(task.outcomes()).toEqual(['done', 'done', 'done', 'done']);
  expect(task.ofType('files_changed')[0].files).toContainEqual({ path: 'app.conf', change: 'changed' });
  const stored = filesIn(harness.home).filter((path) => !path.includes('/secrets/vault/'));
  expect(stored.filter(holdsValue)).toEqual([]);
  expect(stored.some((path) => readFileSync(path).equals(contents['plain.txt']))).toBe(true);

  async function putBack() {
    await harness.restart();
    expect(await undoStep(harness.core, task.id, 3)).toHaveProperty('done');
    expect(readFileSync(conf, 'utf8')).toBe(CONFIG);
    expect(await restore(harness.core, task.id)).toContain('4 files put back');
    for (const [name, bytes] of Object.entries(contents))
      expect(readFileSync(join(workFolder, name)).equals(bytes), name).toBe(true);
  }
  return { id: task.id, conf, putBack };
}

test('with no keyring, a secret from the environment is stored nowhere, and comes back once it is gone', async () => {
  env.DESKHAND_SECRET_PW = VALUE;
  await harness.restart();
  delete env.DESKHAND_SECRET_PW;
  const { id, conf, putBack } = await editConfig();

  // The data folder by itself opens nothing, and trying changes nothing.
  const keys = moveKeys({ lose: true });
  await expect(undoStep(harness.core, id, 3, true)).rejects.toThrow('its key is not in');
  await expect(restore(harness.core, id)).rejects.toThrow('its key is not in');
  expect(readFileSync(conf, 'utf8')).toContain('port=2');
  vi.stubEnv('XDG_STATE_HOME', keys);
  moveKeys();
  await putBack();
});

test('files come back exactly after the secret was replaced and removed', async () => {
  await harness.core.secrets.save({ name: 'PW', value: VALUE, place: 'file' });
  const { putBack } = await editConfig();
  await harness.core.secrets.save({ name: 'PW', value: 'another', place: 'file' });
  await harness.core.secrets.remove('PW');
  expect(filesIn(harness.home).filter(holdsValue)).toEqual([]);
  await putBack();
});

test('with a keyring, the key is there and in no file', async () => {
  const keyring = await startKeyring();
  onTestFinished(keyring.stop);
  vi.stubEnv('DBUS_SESSION_BUS_ADDRESS', keyring.env.DBUS_SESSION_BUS_ADDRESS);
  const script = `
    const { bytesOfCopy } = await import(${JSON.stringify(join(import.meta.dirname, '../../../src/main/secrets/sealed-copies.ts'))});
    process.stdout.write(await bytesOfCopy(Buffer.from(process.argv[1], 'hex')));`;
  const copy = Buffer.from(await storedCopy(Buffer.from(CONFIG), secrets)).toString('hex');
  const key = /^secret = (\w{64})$/m.exec(keyring.contents())![1]!;
  expect(filesIn(process.env.XDG_STATE_HOME!).filter((path) => readFileSync(path).includes(key))).toEqual([]);
  expect(`${execFileSync(process.execPath, ['--input-type=module', '-e', script, copy])}`).toBe(CONFIG);
});

test('any content comes back, even one that is itself an encrypted copy', async () => {
  const property = fc.asyncProperty(fc.uint8Array(), async (bytes) => {
    const once = await storedCopy(bytes, secrets);
    const twice = await storedCopy(once, createSecretSet());
    expect([...(await bytesOfCopy(once))]).toEqual([...bytes]);
    expect([...(await bytesOfCopy(twice))]).toEqual([...once]);
  });
  await fc.assert(property, { seed: 10 });
});
