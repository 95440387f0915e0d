import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verdict } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { startPuppet } from '../../support/puppet.ts';
import { NAMED } from '../sandbox/support.ts';
import { folderWith } from './sandboxed.ts';

const h = withHarness();

test('unsaved work keeps a desktop open, and a later task finds it and saves it', async () => {
  h.api.reviewWith(verdict('harmless'));
  const desktops = h.core.desktops.private;
  const workFolder = folderWith({ 'letter.txt': 'Ann\n' });
  const first = await startPuppet(h, { desktop: { ...NAMED, name: 'Work bank' }, workFolder });
  await first.start('mousepad', 'letter.txt');
  await first.type('Dear ');
  await first.finish();
  const { key } = desktops.list()[0]!;
  expect(await desktops.closeUnlessUnsaved(key)).toEqual([expect.stringContaining('letter.txt')]);

  const second = await startPuppet(h, { desktop: { ...NAMED, name: 'work bank' }, workFolder });
  await second.see('Dear Ann');
  await second.press('ctrl+s');
  await second.see(/^Window “[^*]/);
  await second.finish();
  expect(await desktops.closeUnlessUnsaved(key)).toEqual([]);
  expect(desktops.list()).toMatchObject([{ name: 'Work bank', open: false }]);
  expect(readdirSync(workFolder)).toEqual(['letter.txt']);
  expect(readFileSync(join(workFolder, 'letter.txt'), 'utf8')).toBe('Dear Ann\n');
}, 120_000);
