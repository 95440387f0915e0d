import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { briefing } from '../../../src/main/desktop/private/briefing.ts';
import { tempFolder } from '../../support/temp.ts';
import { NAMED, only, setUp, sh } from './support.ts';

it('points a kept home’s dialogs at each task’s work folder, and keeps other bookmarks', async () => {
  const { acquire, work } = setUp();
  const first = await acquire(NAMED);
  await sh(first, 'echo "file:///usr Mine" >> ~/.config/gtk-3.0/bookmarks');
  await first.release();
  const next = join(tempFolder(), 'R&D é');
  mkdirSync(next);
  const second = await acquire(NAMED, 'two', next);
  const url = pathToFileURL(next).href;
  expect((await sh(second, 'cat ~/.config/gtk-3.0/bookmarks')).out).toBe(
    `file:///usr Mine\n${url} Work folder`,
  );
  const office = (await sh(second, 'cat ~/.config/libreoffice/4/user/registrymodifications.xcu')).out;
  expect(office).toContain(`"Work"><value>${url.replace('&', '&amp;')}</value>`);
  expect(office).not.toContain(work);
  expect((await sh(second, 'cat ~/.config/libfm/libfm.conf')).out).toContain('use_trash=0');
  expect(second.briefing).toContain('deleting a file is permanent');
});

it.each([
  [['example.com', 'localhost:8080'], true],
  [['example.com:443', '127.0.0.1:8080', '192.0.2.1'], false],
])('mentions subdomains only where an entry of %j has them', (domains, mentioned) => {
  const reach: any = { workFolder: '/work', home: '/home', sandboxed: true };
  const text = briefing({ reach, network: only(...domains).network, named: false, apps: [], problems: [] });
  expect(text.includes('subdomains')).toBe(mentioned);
});
