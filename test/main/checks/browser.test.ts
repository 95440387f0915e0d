import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { tryBrowser } from '../../../src/main/checks/browser.ts';
import { browserOffer, installBrowser } from '../../../src/main/checks/install-browser.ts';
import { findApps } from '../../../src/main/sandbox/apps.ts';
import { planLaunch } from '../../../src/main/tools/browser/launch.ts';
import { findDistribution } from '../../../src/main/util/distribution.ts';
import { which } from '../../../src/main/util/which.ts';
import { makeDeb, makeRepository } from '../../support/repository.ts';
import { tempFolder } from '../../support/temp.ts';
import { never, OFFLINE, setUp, sh } from '../sandbox/support.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function putOnPath(name: string, script: string) {
  const bin = tempFolder();
  writeFileSync(join(bin, name), `#!/bin/sh\n${script}`, { mode: 0o755 });
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
}

it('runs Chromium in the sandbox alone where none can be made inside it, as on Ubuntu', async () => {
  // Root's Chromium never has a sandbox of its own.
  if (process.getuid!() === 0) vi.spyOn(process, 'getuid').mockReturnValue(1000);
  const chromium = findApps().apps.find(({ id }) => id === 'chromium')!;
  putOnPath('bwrap', `exec ${which('bwrap')} --disable-userns "$@"`);
  expect(await tryBrowser(chromium)).toEqual({ outcome: 'works', nests: false });

  const host = await setUp().acquire();
  const { command } = planLaunch({ ...host, spec: OFFLINE }, tempFolder()) as { command: string[] };
  const { pipes } = await host.programs!.spawn(command, { pipes: 2 });
  pipes[0]!.write('{"id":1,"method":"Target.createTarget","params":{"url":"about:blank"}}\0');
  await expect
    .poll(async () => (await sh(host, 'xdotool getactivewindow getwindowname')).out)
    .toMatch(/Chrom/);
});

it('says why a browser does not start', async () => {
  const command = ['sh', '-c', 'echo "[1:FATAL:a.cc] No usable sandbox!" >&2; echo bye >&2; exit 1'] as [
    string,
  ];
  expect(await tryBrowser({ id: 'chromium', label: 'Chromium', command })).toEqual({
    outcome: 'fails',
    said: 'No usable sandbox!',
  });
});

it('installs Chrome in one step where the system’s browsers are Snaps', async () => {
  const repository = makeRepository([{ name: 'libpage', files: {} }]);
  const deb = join(tempFolder(), 'chrome.deb');
  makeDeb(
    { name: 'chrome', fields: 'Depends: libpage', files: { '/usr/bin/google-chrome': '#!/bin/sh' } },
    deb,
  );
  vi.stubEnv('APT_CONFIG', repository.config);
  putOnPath('pkexec', 'shift; exec "$@"');
  const bin = join(repository.root, 'usr/bin');
  const machine = {
    distribution: findDistribution('ID=ubuntu'),
    search: { folders: [bin], isVisible: () => true },
  };
  expect(browserOffer(machine)?.name).toBe('Google Chrome');

  const missing = async () => new Response('', { status: 404 });
  await expect(installBrowser({ ...machine, fetch: missing }, never)).rejects.toThrow(
    /404.*Nothing was installed/,
  );
  expect(existsSync(bin)).toBe(false);

  const fetch = vi.fn(async (_url: string) => new Response(readFileSync(deb)));
  expect(await installBrowser({ ...machine, fetch }, never)).toMatch(/^Google Chrome is installed/);
  expect(fetch.mock.calls[0]![0]).toMatch(/^https:\/\/dl\.google\.com\/.*\.deb$/);
  expect(browserOffer(machine)).toBeNull();
});
