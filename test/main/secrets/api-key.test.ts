import { expect, test } from 'vitest';
import { cleanApiKey, openApiKey } from '../../../src/main/secrets/api-key.ts';
import { openVault } from '../../../src/main/secrets/vault.ts';
import { tempFolder } from '../../support/temp.ts';

const KEY = 'sk-ant-dummy-Ab_9';

test.each([
  ` ${KEY}\r\n`,
  `\uFEFF\u200E${KEY}\u200B\u00A0`,
  'sk-ant-dum\u00ADmy-\n  Ab_9',
  `“${KEY}”`,
  `export ANTHROPIC_API_KEY="${KEY}"`,
  `Authorization: Bearer ${KEY}`,
])('cleans %j', (pasted) => expect(cleanApiKey(pasted)).toBe(KEY));

test.each([
  ['\u200B ', 'is empty'],
  [`my key ${KEY}`, 'has a space'],
  ['sk–ant-dummy', 'U+2013'],
  ['sk-ant-api03-Ab…9xQ', 'shortened'],
])('refuses %j', (pasted, cause) => expect(() => cleanApiKey(pasted)).toThrow(cause));

test('a saved key is used until it is forgotten, and the environment comes first', async () => {
  const vault = openVault(tempFolder());
  const apiKey = openApiKey(vault, { ANTHROPIC_API_KEY: ' ' }, async () => 'anthropic');
  expect(await apiKey.status()).toEqual({ provider: 'anthropic', source: null, keyringAvailable: false });
  expect((await apiKey.save(` ${KEY} `, 'file')).source).toBe('file');
  await expect(apiKey.save('not a key', 'file')).rejects.toThrow('space');
  expect(await apiKey.get('anthropic')).toBe(KEY);

  const overridden = openApiKey(vault, { ANTHROPIC_API_KEY: 'from-environment\r' }, async () => 'anthropic');
  expect([await overridden.get('anthropic'), (await overridden.status()).source]).toEqual([
    'from-environment',
    'environment',
  ]);
  expect([(await apiKey.forget()).source, await apiKey.get('anthropic')]).toEqual([null, undefined]);
});
