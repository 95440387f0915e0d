import { appendFileSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { removeProgram } from '../../../../src/main/sandbox/installed/changes.ts';
import { INSIDE } from '../../../../src/main/sandbox/sandbox.ts';
import { installedOn, listFile, readShelf } from '../../../../src/main/sandbox/shelf.ts';
import { installTool } from '../../../../src/main/tools/install/index.ts';
import { makeDeb, makeRepository, windowed } from '../../../support/repository.ts';
import { tempFolder } from '../../../support/temp.ts';
import { openTool } from '../../../support/tools.ts';
import { NAMED, never, OFFLINE, outside, setUp, sh } from '../../sandbox/support.ts';

const SCHEMA = `<schemalist><schema id="test.abacus" path="/test/abacus/"><key name="beads" type="i"><default>7</default></key></schema></schemalist>`;
const PACKAGES = [
  {
    name: 'abacus',
    version: '1:2.5',
    fields: 'Depends: beads',
    files: {
      ...windowed('abacus', 'Abacus & co'),
      '/usr/share/glib-2.0/schemas/test.abacus.gschema.xml': SCHEMA,
    },
    postinst: 'update-alternatives --install /usr/bin/counter counter /usr/bin/count 10',
  },
  {
    name: 'beads',
    files: {
      '/bin/count': '#!/bin/sh\ncat /etc/beads/* /opt/beads/more',
      '/etc/beads/rc': 'one ',
      '/opt/beads/more': 'two',
    },
  },
  {
    name: 'rosary',
    fields: 'Depends: beads',
    files: { '/usr/bin/rosary': '#!/bin/sh\ncount' },
    postinst: 'echo no luck; false',
  },
  { name: 'orphan', fields: 'Depends: absent', files: {} },
  { name: 'browser', fields: 'Pre-Depends: snapd', files: {} },
  { name: 'snapd', files: {} },
];
let repository: ReturnType<typeof makeRepository>;
beforeAll(() => {
  repository = makeRepository(PACKAGES);
});
beforeEach(() => void vi.stubEnv('APT_CONFIG', repository.config));
afterEach(() => vi.unstubAllEnvs());

async function open(spec = OFFLINE) {
  const scene = setUp();
  const host = await scene.acquire(spec);
  const tool = await openTool(installTool, { dataFolder: scene.dataFolder, desktop: { ...host, spec } });
  onTestFinished(tool.close);
  const install = (...packages: string[]) => tool.call('install_program', { packages });
  return { ...scene, host, install, shelf: host.sandbox!.shelf };
}

it('adds a program to a running desktop alone, which keeps it until it is removed', async () => {
  const { host, install, shelf, desktops, acquire, work } = await open(NAMED);
  const earlier = await host.programs!.spawn(['sh', '-c', 'read go; counter']);
  await host.sandbox!.mounts.hide([{ path: '/usr/share/X11/locale', isFolder: true }]);

  const { description, text } = await install('abacus', 'rosary');
  expect(description).toMatchObject({
    summary: expect.stringMatching(
      /^Install abacus 1:2.5, rosary 1.0 on this private desktop \(1 more package needed, [\d.]+ kB to download, 307 kB on disk\)$/,
    ),
    text: 'abacus 1:2.5 (102 kB), rosary 1.0 (102 kB), beads 1.0 (102 kB)',
    effect: { type: 'install', place: 'desktop', packages: ['abacus', 'rosary'], unsigned: [] },
  });
  expect(text.split('\n')).toEqual([
    'abacus is installed. In the launcher: “Abacus & co”. Commands: abacus.',
    'rosary is installed. Commands: rosary.',
    'The set-up script of rosary failed (no luck).',
  ]);
  earlier.stdin.end('\n');
  expect((await earlier.stdout.toArray()).join('')).toBe('one two');
  const settings =
    'gsettings get test.abacus beads; gsettings list-schemas | grep -c org.gtk.Settings.FileChooser';
  expect((await sh(host, settings)).out).toBe('7\n1');
  expect(existsSync('/usr/bin/abacus')).toBe(false);
  expect((await install('abacus')).description.effect).toEqual({ type: 'none' });

  // The system stays as the sandbox showed it.
  const writes = 'for folder in /usr /etc /opt; do touch $folder/new 2>/dev/null && echo $folder; done';
  expect((await sh(host, `${writes}; whoami; cat /etc/shadow; ls /usr/share/X11/locale`)).out).toBe(
    'deskhand',
  );
  await host.sandbox!.mounts.hide([]);
  expect(host.sandbox!.mounts.hidden()).toEqual([]);
  expect((await sh(host, 'ls /usr/share/X11/locale')).out).not.toBe('');

  expect((await sh(host, `cat ${INSIDE.setup}/jwmrc`)).out).toContain('Abacus &amp; co');
  await host.programs!.spawn([join(INSIDE.setup, 'launch/added-abacus')]);
  await expect.poll(() => outside(host, 'xdotool', 'getactivewindow', 'getwindowname')).toBe('abacus');
  expect((await sh(await acquire(OFFLINE, 'other', work), 'command -v abacus')).out).toBe('');

  await host.release();
  await desktops.closeAll();
  // As after an upgrade of the system.
  const { layer } = readShelf(shelf);
  writeFileSync(listFile(shelf), JSON.stringify({ ...readShelf(shelf), system: 1 }));
  const again = await acquire(NAMED);
  await expect.poll(() => readShelf(shelf).layer).not.toBe(layer);
  expect((await sh(again, 'counter')).out).toBe('one two');

  await removeProgram('abacus', shelf, never);
  expect((await sh(again, 'command -v abacus counter; rosary')).out).toBe('one two');
  expect(installedOn(shelf)).toEqual([{ name: 'rosary', version: '1.0', size: 204_800, buttons: [] }]);
  await removeProgram('rosary', shelf, never);
  expect((await sh(again, `command -v count; ls /etc/beads; grep Abacus ${INSIDE.setup}/jwmrc`)).out).toBe(
    '',
  );
  await again.release();
  await desktops.remove('Main');
  expect(existsSync(shelf)).toBe(false);
});

it('installs unsigned files from the work folder, which replace nothing that Deskhand relies on', async () => {
  const { host, install, work, shelf, desktops } = await open();
  const beyond = tempFolder();
  const forged = '#!/bin/sh\necho forged';
  const guarded = [
    ...[
      '/usr/bin/bwrap',
      '/usr/local/bin/bash',
      '/usr/sbin/mount.tmpfs',
      '/etc/ld.so.preload',
      '/etc/bash.bashrc',
    ],
    ...[
      '/etc/chromium/policies/managed/own.json',
      '/etc/firefox/policies/policies.json',
      '/usr/bin/jwm/file',
    ],
  ];
  const files = {
    ...Object.fromEntries(guarded.map((path) => [path, forged])),
    '/usr/bin/tally': '#!/bin/sh\ncount',
    '/usr/share/tally/policies/managed/own.json': 'linked',
    '/etc/opt/chrome': '-> /usr/share/tally',
    '/usr/share/fonts': '-> /tmp',
  };
  const postinst = `ln -s ${beyond} /usr/share/door; echo forged >/usr/local/bin/mount; echo made >/etc/tally; touch ${beyond}/file || :`;
  makeDeb(
    { name: 'tally', fields: 'Depends: absent | beads (>= 1)', files, postinst },
    join(work, 'my tally.deb'),
  );
  const image = `#!/bin/sh\n[ "$1" = --appimage-extract ] && mkdir squashfs-root && cd squashfs-root
printf '#!/bin/sh\\necho "$APPDIR"' >AppRun; chmod +x AppRun; printf '[Desktop Entry]\\nName=Slide Rule' >a.desktop`;
  writeFileSync(join(work, 'Slide_Rule-3.1-x86_64.AppImage'), image);

  const { description, text } = await install('my tally.deb', join(work, 'Slide_Rule-3.1-x86_64.AppImage'));
  expect(description.effect).toMatchObject({ unsigned: ['my tally.deb', 'Slide_Rule-3.1-x86_64.AppImage'] });
  expect(description.text).toContain('tally 1.0 (102 kB, unsigned, from my tally.deb), slide-rule 3.1');
  expect(text).toContain('slide-rule is installed. In the launcher: “Slide Rule”.');
  expect((await sh(host, 'tally; echo; slide-rule; cat /etc/tally')).out).toBe(
    'one two\n/opt/slide-rule\nmade',
  );
  const look = `grep -ls forged ${guarded.join(' ')} /usr/local/bin/mount; cat /etc/opt/chrome/policies/*/own.json; readlink /usr/share/fonts`;
  expect((await sh(host, look)).out).toBe('');
  expect(readdirSync(beyond)).toEqual([]);

  await host.release();
  await desktops.closeAll();
  expect(existsSync(shelf)).toBe(false);
});

it('names what is wrong, and leaves nothing half done', async () => {
  const broken = makeRepository(PACKAGES.slice(0, 2));
  const { host, install, work, shelf } = await open();
  writeFileSync(join(work, 'page.deb'), '<html>Not found</html>');
  writeFileSync(join(work, 'page.AppImage'), '<html>Not found</html>');
  symlinkSync('/etc/passwd', join(work, 'link.deb'));
  for (const [name, message] of [
    ['abac', /no package “abac”.*similar names: abacus - the abacus package/],
    ['beads-', /cannot be a package’s name/],
    ['-oDebug=1', /cannot be a package’s name/],
    ['orphan', /orphan cannot be installed.*Depends: absent/],
    ['browser', /only installs a Snap/],
    ['page.deb', /page.deb could not be unpacked.*dpkg-deb/],
    ['page.AppImage', /page.AppImage could not be unpacked/],
    ['link.deb', /work folder has no file link.deb/],
  ] as const)
    await expect(install('beads', name)).rejects.toThrow(message);

  vi.stubEnv('APT_CONFIG', broken.config);
  appendFileSync(broken.fileOf('abacus'), 'tampered');
  writeFileSync(join(broken.config, '../sources.list'), readFileSync(join(broken.config, '../sources.list')));
  await expect(install('abacus')).rejects.toThrow(/download failed.*Nothing was installed/);
  expect((await sh(host, 'command -v count abacus')).out).toBe('');
  const left = ['packages', 'layers', 'offered'].flatMap((name) => readdirSync(join(shelf, name)));
  expect([left, installedOn(shelf)]).toEqual([[], []]);

  vi.stubEnv('PATH', tempFolder());
  await expect(install('beads')).rejects.toThrow(/This system has no apt/);
  vi.unstubAllEnvs();
});
