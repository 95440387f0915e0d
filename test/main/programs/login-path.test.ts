import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { openExisting } from '../../../src/main/desktop/existing.ts';
import { localPrograms } from '../../../src/main/programs/local.ts';
import { runScript } from '../../../src/main/programs/run-script.ts';
import { tempFolder } from '../../support/temp.ts';

afterEach(() => vi.unstubAllEnvs());

async function onExistingDisplay(script: string) {
  const local = localPrograms({ cwd: '/' });
  onTestFinished(local.close);
  const parts = { place: { type: 'here' }, workFolder: tempFolder(), local } as any;
  const { programs } = await openExisting({ type: 'display', display: ':999' }, parts);
  return (await runScript(programs!, script)).stdout.toString();
}

it('finds what the login shell puts on the PATH, whatever else its files do', async () => {
  const home = tempFolder();
  for (const name of ['profile', 'rc']) {
    mkdirSync(join(home, `${name} bin`));
    writeFileSync(join(home, `${name} bin/from-${name}`), `#!/bin/sh\necho ${name}`, { mode: 0o755 });
  }
  writeFileSync(
    join(home, '.profile'),
    'printf Welcome; PATH="$HOME/profile bin:.:$PATH"; export TOKEN=1; . ~/.bashrc',
  );
  writeFileSync(
    join(home, '.bashrc'),
    'case $- in *i*) ;; *) return ;; esac; read answer; PATH="$HOME/rc bin:$PATH"; sleep 600 &',
  );
  vi.stubEnv('HOME', home);
  vi.stubEnv('SHELL', '/bin/bash');
  vi.stubEnv('PATH', `/venv/bin:${process.env.PATH}`);
  const [first, second, path] = (await onExistingDisplay('from-profile; from-rc; echo "$TOKEN$PATH"')).split(
    '\n',
  );
  expect([first, second]).toEqual(['profile', 'rc']);
  expect(path).toMatch(/^\/venv\/bin:/);
  expect(path!.split(':')).not.toContain('.');
});

it.each(['/bin/false', '/no/such/shell'])('keeps Deskhand’s own PATH when the shell is %s', async (shell) => {
  vi.stubEnv('SHELL', shell);
  vi.stubEnv('PATH', '/usr/bin:/bin');
  expect(await onExistingDisplay('echo "$PATH"')).toBe('/usr/bin:/bin\n');
});
