import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import type { DesktopHost } from '../../../src/main/desktop/desktop.ts';
import { chromiumFlags, launchScript, PROFILES } from '../../../src/main/sandbox/browsers.ts';
import { freeProfile } from '../../../src/main/tools/browser/launch.ts';
import { until } from '../../support/display.ts';
import { farSide } from '../../support/programs.ts';
import { startSite } from '../../support/site.ts';
import { tempFolder } from '../../support/temp.ts';
import { only, outside, setUp } from './support.ts';

const { signal: never } = new AbortController();

async function loginSite({ stalled = false } = {}) {
  const site = await startSite({
    '/login': `<title>Welcome</title><a id="a" href="/file"></a><script>
      if (!document.cookie) { document.cookie = 'lasting=1; max-age=9999'; document.cookie = 'session=1'; a.click(); }</script>`,
    '/file': (_request, response) => {
      response.writeHead(200, {
        'content-type': 'application/octet-stream',
        'content-disposition': 'attachment; filename=report.bin',
      });
      response.write('data'.repeat(5000));
      if (!stalled) response.end();
    },
    '/after': '<title>Afterwards</title>',
    '/who': (request, response) => {
      site.reports.push(request.headers.cookie ?? '');
      response.end();
    },
  });
  onTestFinished(site.stop);
  return site;
}

/** Firefox makes an empty file of that name as it begins. */
const isDownloaded = (folder: string) =>
  statSync(join(folder, 'report.bin'), { throwIfNoEntry: false })?.size;

function findWindow(host: DesktopHost, title: string) {
  return until(
    () => outside(host, 'xdotool', 'search', '--onlyvisible', '--name', title).catch(() => ''),
    title,
  );
}

it.each([
  ['firefox', 'Mozilla Firefox', '50'],
  ['chromium', 'about:blank', '150'],
])(
  '%s starts from the launcher, downloads to the work folder and keeps logins',
  async (browser, title, x) => {
    const site = await loginSite();
    const spec = { ...only(`127.0.0.1:${site.port}`), name: 'Main' };
    const { acquire, desktops, work } = setUp();
    const first = await acquire(spec);
    await outside(first, 'xdotool', ...`mousemove ${x} 783 mousedown 1 sleep 0.1 mouseup 1`.split(' '));
    await findWindow(first, title);
    await first.programs!.spawn([browser, site.url('/login')]);
    await findWindow(first, 'Welcome');
    await until(() => isDownloaded(work), 'the download');
    await first.release();
    const folder = tempFolder();
    const next = await acquire(spec, 'two', folder);
    if (browser === 'firefox') {
      await next.programs!.spawn([browser, site.url('/file')]);
      await until(() => isDownloaded(folder), 'the download in the next task’s folder');
      // It has a little more to do once the file is in place, and would ask whether to cancel that.
      await next.programs!.spawn([browser, site.url('/after')]);
      await findWindow(next, 'Afterwards');
    }
    await next.release();
    expect(await desktops.closeUnlessUnsaved('named:Main')).toEqual([]);

    const second = await acquire(spec, 'two', tempFolder());
    await second.programs!.spawn([browser, site.url('/who')]);
    await until(() => site.reports.length, 'the visit');
    expect(site.reports[0].split('; ').sort()).toEqual(['lasting=1', 'session=1']);
  },
);

it('keeps logins when Chromium will not quit for a download under way', async () => {
  const site = await loginSite({ stalled: true });
  const spec = { ...only(`127.0.0.1:${site.port}`), name: 'Main' };
  const { acquire, desktops, work } = setUp();
  const first = await acquire(spec);
  await first.programs!.spawn(['chromium', site.url('/login')]);
  await until(() => readdirSync(work).some((name) => name.endsWith('.crdownload')), 'the download');
  await first.release();
  await desktops.close('named:Main');

  const second = await acquire(spec, 'two', tempFolder());
  await second.programs!.spawn(['chromium', site.url('/who')]);
  await until(() => site.reports.length, 'the visit');
  expect(site.reports[0].split('; ').sort()).toEqual(['lasting=1', 'session=1']);
}, 150_000);

it.each([
  ['is starting', process.pid, 'final-ui-startup', true],
  ['has started', process.pid, 'sessionstore-windows-restored', false],
  ['died while starting', 2 ** 22 + 1, 'final-ui-startup', false],
  ['ran headless and quit', undefined, 'profile-before-change', false],
])('a command for Firefox waits only for one that is starting: one that %s', (_, pid, stage, waits) => {
  const home = tempFolder();
  const profile = join(home, PROFILES, 'firefox');
  mkdirSync(profile, { recursive: true });
  if (pid) symlinkSync(`127.0.0.1:+${pid}`, join(profile, 'lock'));
  writeFileSync(join(profile, 'sessionCheckpoints.json'), JSON.stringify({ [stage]: true }));
  const script = launchScript({ id: 'firefox', command: ['true'] } as any, home);
  const output = execFileSync('sh', ['-c', `sleep() { echo waits; exit; }\n${script}`], { encoding: 'utf8' });
  expect(output).toBe(waits ? 'waits\n' : '');
});

it.each([
  ['a new profile', undefined],
  ['an empty one', '{}'],
  ['one that had stopped offering', '{"credentials_enable_service":false}'],
  ['one that offered to', '{"credentials_enable_service":true,"kept":{"a":"}"}}\n'],
])('Chromium does not offer to save passwords in %s, however it is started', async (_, before) => {
  const byLauncher = (home: string) =>
    execFileSync('sh', ['-c', launchScript({ id: 'chromium', command: ['true'] } as any, home)]);
  const byTools = async (home: string) =>
    freeProfile((await farSide('passing')).programs, join(home, PROFILES, 'chromium'), never);
  for (const start of [byLauncher, byTools]) {
    const home = tempFolder();
    const file = join(home, PROFILES, 'chromium/Default/Preferences');
    if (before) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, before);
    }
    await start(home);
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
      ...JSON.parse(before ?? '{}'),
      credentials_enable_service: false,
      session: { restore_on_startup: 1 },
    });
  }
});

it('turns Chromium’s own sandbox off only for root', () => {
  expect(chromiumFlags('/profile').includes('--no-sandbox')).toBe(process.getuid?.() === 0);
});
