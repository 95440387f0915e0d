import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openApiKey } from '../../../src/main/secrets/api-key.ts';
import { openSecrets } from '../../../src/main/secrets/secrets.ts';
import { openVault } from '../../../src/main/secrets/vault.ts';
import { startKeyring } from '../../support/keyring.ts';
import { tempFolder } from '../../support/temp.ts';

const open = (folder = tempFolder(), env = {}) => openSecrets(folder, openVault(folder), env);

function fileWith(content: string) {
  const path = join(tempFolder(), 'ci.env');
  writeFileSync(path, content);
  return { DESKHAND_SECRETS_FILE: path };
}

test('lists secrets without their values, and only saved ones outlast the run', async () => {
  const folder = tempFolder();
  const secrets = open(folder);
  await secrets.save({
    name: ' bank ',
    value: 'canary-7Q2',
    site: 'https://Bank.example/login',
    place: 'file',
  });
  await secrets.save({ name: 'pin', value: '4821', site: '', program: 'Mousepad', place: 'memory' });
  const bank = { name: 'bank', site: 'bank.example', place: 'file' };
  expect(await secrets.list()).toEqual([bank, { name: 'pin', program: 'Mousepad', place: 'memory' }]);
  expect((await secrets.load()).reveal('{{secret:bank}} {{secret:pin}}')).toBe('canary-7Q2 4821');
  expect((await open(folder).load()).infos).toEqual([bank]);
  await secrets.remove('bank');
  await secrets.remove('pin');
  expect([await secrets.list(), await open(folder).list()]).toEqual([[], []]);
});

test.each([
  [{ name: 'two words' }, 'letters, digits'],
  [{ value: 'abc' }, 'at least 4'],
  [{ value: '電'.repeat(3000) }, '8,000 bytes'],
  [{ site: 'not a site' }, 'not a web address'],
  [{ place: 'keyring' as const }, 'no system keyring'],
])('refuses a secret and stores nothing (%#)', async (fields, cause) => {
  const secrets = open();
  await expect(secrets.save({ name: 'a', value: 'canary', place: 'file', ...fields })).rejects.toThrow(cause);
  expect(await secrets.list()).toEqual([]);
});

test('variables come before the file, and both before a stored value, whose site they keep', async () => {
  const folder = tempFolder();
  await open(folder).save({ name: 'A', value: 'stored', site: 'localhost:8080', place: 'file' });
  const file = fileWith('A=file-a\nB=file-b\nDESKHAND_SECRET_C=file-c\nD=\n');
  const secrets = open(folder, { ...file, DESKHAND_SECRET_B: 'variable-b', DESKHAND_SECRET_E: '' });
  const set = await secrets.load();
  expect(set.reveal('{{secret:A}} {{secret:B}} {{secret:C}}')).toBe('file-a variable-b file-c');
  expect(set.infos).toHaveLength(3);
  expect(set.infos[0]).toEqual({ name: 'A', site: 'localhost:8080', place: 'environment' });
  await expect(secrets.remove('B')).rejects.toThrow('comes from the environment');
});

test('a faulty secrets file is named, and is read again once corrected', async () => {
  const env = fileWith('A=first\nA=second\n');
  const secrets = open(tempFolder(), env);
  await expect(secrets.load()).rejects.toThrow(/Line 1 of .*ci.env .* is given again/);
  writeFileSync(env.DESKHAND_SECRETS_FILE, 'A=first\n');
  expect(await secrets.list()).toHaveLength(1);
  await expect(open(tempFolder(), fileWith('#'.repeat(300_000))).list()).rejects.toThrow(
    'larger than 256 KB',
  );
  await expect(open(tempFolder(), { DESKHAND_SECRETS_FILE: tempFolder() }).list()).rejects.toThrow(
    'could not be read',
  );
});

test('redacts the key in use and a key saved in a file', async () => {
  const folder = tempFolder();
  await openApiKey(openVault(folder), {}, async () => 'anthropic').save('sk-ant-saved', 'file');
  const set = await open(folder, { ANTHROPIC_API_KEY: 'sk-ant-given' }).load();
  expect(set.redact('sk-ant-saved sk-ant-given')).toBe('[API key] [API key]');
});

test('a locked keyring stops only the use of the secrets in it', async () => {
  const keyring = await startKeyring();
  onTestFinished(keyring.stop);
  const folder = tempFolder();
  const secrets = openSecrets(folder, openVault(folder, keyring), { DESKHAND_SECRET_B: 'value-b' });
  await secrets.save({ name: 'A', value: 'value-a', place: 'keyring' });
  expect((await secrets.load()).redact('value-a')).toBe('{{secret:A}}');
  keyring.lock();
  const set = await secrets.load();
  expect(set.reveal('{{secret:B}}')).toBe('value-b');
  expect(() => set.reveal('{{secret:A}}')).toThrow(/“A” could not be read.*Unlock/);
});
