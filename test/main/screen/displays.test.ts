import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findDisplayNames } from '../../../src/main/screen/displays.ts';
import { tempFolder } from '../../support/temp.ts';

test('sockets and DISPLAY are found, but not the links of private desktops', async () => {
  const folder = tempFolder();
  const server = createServer().listen(join(folder, 'X2'));
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  symlinkSync(join(folder, 'X2'), join(folder, 'X3'));
  expect(findDisplayNames({ DISPLAY: 'localhost:10.0' }, folder)).toEqual([':2', 'localhost:10']);
  expect(findDisplayNames({ DISPLAY: ':2.0' }, folder)).toEqual([':2']);
  expect(findDisplayNames({ DISPLAY: ':2', DESKHAND_DISPLAYS: '' }, folder)).toEqual([]);
});
