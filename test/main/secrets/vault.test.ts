import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openVault } from '../../../src/main/secrets/vault.ts';
import { startKeyring } from '../../support/keyring.ts';
import { tempFolder } from '../../support/temp.ts';

const AWKWARD = ' -n pä$$ "電腦" \\ 😀\nsecond line\n';

const pathsIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
const filesIn = (folder: string) => pathsIn(folder).filter((path) => statSync(path).isFile());
const onDisk = (folder: string) =>
  filesIn(folder)
    .map((path) => readFileSync(path, 'utf8'))
    .join();

async function withKeyring(options?: { service: boolean }) {
  const keyring = await startKeyring(options);
  onTestFinished(keyring.stop);
  const folder = tempFolder();
  return { keyring, folder, vault: openVault(folder, keyring) };
}

test('the keyring keeps a value exactly, for that data folder only', async () => {
  const { keyring, folder, vault } = await withKeyring();
  const other = openVault(tempFolder(), keyring);
  expect(await vault.keyringAvailable()).toBe(true);
  await vault.set('-name', AWKWARD, 'keyring');
  await other.set('-name', 'x'.repeat(8000), 'keyring');
  expect(await openVault(folder, keyring).get('-name')).toBe(AWKWARD);
  expect(await other.get('-name')).toBe('x'.repeat(8000));
  expect(await vault.placeOf('-name')).toBe('keyring');
  expect(onDisk(folder)).not.toContain('second line');
});

test('a value that moves or is deleted leaves no copy', async () => {
  const { keyring, folder, vault } = await withKeyring();
  await vault.set('a', 'value-1', 'keyring');
  expect(keyring.contents()).toContain('value-1');
  await vault.set('a', 'value-2', 'file');
  expect(keyring.contents()).toBe('');
  await vault.set('a', 'value-3', 'memory');
  expect([await vault.get('a'), onDisk(folder)]).toEqual(['value-3', '']);
  expect(await openVault(folder, keyring).get('a')).toBeUndefined();
  await vault.set('a', 'value-4', 'keyring');
  expect(await vault.get('a')).toBe('value-4');
  await vault.delete('a');
  await vault.delete('a');
  expect([await vault.placeOf('a'), keyring.contents()]).toEqual([null, '']);
});

test('a locked keyring is a fault, never an empty answer or a silent success', async () => {
  const { keyring, vault } = await withKeyring();
  await vault.set('a', 'value-1', 'keyring');
  keyring.lock();
  expect([await vault.keyringAvailable(), await vault.placeOf('a')]).toEqual([true, 'keyring']);
  await expect(vault.get('a')).rejects.toThrow('Unlock the keyring');
  await expect(vault.set('b', 'value-2', 'keyring')).rejects.toThrow('Unlock the keyring');
  await expect(vault.delete('a')).rejects.toThrow('a copy may remain');
  expect(await vault.placeOf('a')).toBeNull();
});

test('a keyring that never answers is given up on', async () => {
  const { keyring, folder } = await withKeyring();
  keyring.freeze();
  const vault = openVault(folder, { env: keyring.env, timeoutMs: 200 });
  expect(await vault.keyringAvailable()).toBe(false);
  await expect(vault.set('a', 'value', 'keyring')).rejects.toThrow('did not answer');
});

test('finds the bus in XDG_RUNTIME_DIR, and says when secret-tool is missing', async () => {
  const { keyring, folder } = await withKeyring();
  const vault = openVault(folder, { env: { XDG_RUNTIME_DIR: keyring.home } });
  expect(await vault.keyringAvailable()).toBe(true);
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(vault.set('a', 'value', 'keyring')).rejects.toThrow('not installed');
});

test('with no keyring, saving there fails and keeps the earlier value', async () => {
  const { folder, vault } = await withKeyring({ service: false });
  for (const each of [vault, openVault(folder, { env: {} })]) {
    await each.set('a', 'earlier', 'file');
    expect(await each.keyringAvailable()).toBe(false);
    await expect(each.set('a', 'later', 'keyring')).rejects.toThrow('only you can read');
    expect(await each.get('a')).toBe('earlier');
  }
});

test('files are for their owner only, and several writers lose nothing', async () => {
  const folder = tempFolder();
  const names = ['a', '../up', '%2F', '密码'];
  expect(await openVault(folder).get('a')).toBeUndefined();
  expect(pathsIn(folder)).toEqual([]);
  await Promise.all([...names, ...names].map((name) => openVault(folder).set(name, name + AWKWARD, 'file')));
  for (const name of names) expect(await openVault(folder).get(name)).toBe(name + AWKWARD);
  expect(filesIn(join(folder, 'secrets', 'vault'))).toHaveLength(names.length);
  expect(pathsIn(folder).filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test('a damaged file is named without being quoted, and can be replaced', async () => {
  const folder = tempFolder();
  const vault = openVault(folder);
  await vault.set('a', 'value', 'file');
  writeFileSync(filesIn(folder)[0]!, 'canary-7Q2');
  const error = await vault.get('a').catch((each) => each);
  expect(error.message).toMatch(/a\.json is damaged/);
  expect(error.message).not.toContain('canary');
  await vault.set('a', 'again', 'file');
  expect(await vault.get('a')).toBe('again');
});
