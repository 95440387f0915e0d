import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { DesktopHost } from '../../../src/main/desktop/desktop.ts';
import { createPrivateDesktops } from '../../../src/main/desktop/private/private-desktops.ts';
import { shellEnvironment } from '../../../src/main/sandbox/confinement.ts';
import { openTargets } from '../../../src/main/screen/accessibility/targets.ts';
import { tempFolder } from '../../support/temp.ts';
import { never, OFFLINE, outside, sh, UNSANDBOXED } from './support.ts';

describe.each([
  ['in the sandbox', OFFLINE],
  ['without the sandbox', UNSANDBOXED],
])('a private desktop %s', (_where, spec) => {
  const desktops = createPrivateDesktops({ dataFolder: tempFolder() });
  const workFolder = tempFolder();
  let host: DesktopHost;
  beforeAll(async () => {
    host = await desktops.acquire(spec, { session: 'one', workFolder }, never);
  });
  afterAll(async () => {
    await host.release();
    await desktops.closeAll();
  });

  it('is reached from outside with its cookie, and not without', async () => {
    expect(await outside(host, 'xdotool', 'getdisplaygeometry')).toBe('1280 800');
    const picture = join(tempFolder(), 'screen.png');
    await outside(host, 'scrot', picture);
    expect(statSync(picture).size).toBeGreaterThan(1000);
    const address = { ...host.address, xauthority: '/dev/null' };
    await expect(outside({ address }, 'xdotool', 'getdisplaygeometry')).rejects.toThrow(/Authorization/);
  });

  it('shows its programs on an accessibility bus that is reached from outside', async () => {
    const editor = await host.programs!.spawn(['mousepad']);
    const targets = await openTargets(host.address, host.accessibilityBus);
    await expect.poll(() => targets.focused(never)).toMatchObject({ readable: true, editable: true });
    await targets.close();
    editor.kill();
  });

  it('names the file that has the focus in the file manager’s list', async () => {
    const folder = (await sh(host, 'cd "$(mktemp -d)" && touch setup.sh && pwd')).out;
    const manager = await host.programs!.spawn(['pcmanfm', folder]);
    const targets = await openTargets(host.address, host.accessibilityBus);
    const focusFirst = () => outside(host, 'xdotool', 'key', 'Down').then(() => targets.focused(never));
    await expect.poll(focusFirst).toMatchObject({ role: 'table cell', name: 'setup.sh' });
    await targets.close();
    manager.kill();
  });

  it('runs a terminal, as root too', async () => {
    expect((await sh(host, 'xterm -e touch /tmp/opened-$$; rm -v /tmp/opened-$$')).out).toContain('removed');
  });

  it('says what it is', () => {
    expect(host.reach).toMatchObject({ sandboxed: spec.sandbox, network: spec.network.mode, workFolder });
    for (const fact of [workFolder, 'Firefox', 'Terminal', 'apt', `network is ${spec.network.mode}`])
      expect(host.briefing).toContain(fact);
  });

  it('gives a program its folder, environment, streams and status', async () => {
    const result = await sh(host, 'echo "$PWD $DISPLAY $WORD $(locale charmap)"; echo oops >&2; exit 3', {
      env: { WORD: 'é 電' },
    });
    expect(result).toEqual({
      out: `${workFolder} ${host.address.display} é 電 UTF-8`,
      err: 'oops',
      status: 3,
    });
    expect((await sh(host, 'pwd', { cwd: '/usr' })).out).toBe('/usr');
  });

  it('passes bytes unchanged, for many programs at once', async () => {
    await Promise.all(
      Array.from({ length: 12 }, async () => {
        const bytes = randomBytes(500_000);
        const cat = await host.programs!.spawn(['cat']);
        cat.stdin.end(bytes);
        expect((await buffer(cat.stdout)).equals(bytes)).toBe(true);
      }),
    );
  });

  it('gives extra pipes that block and go both ways', async () => {
    const program = await host.programs!.spawn(['sh', '-c', 'echo go >&3; cat <&3 >&4'], { pipes: 2 });
    expect(`${await once(program.pipes[0]!, 'data')}`).toBe('go\n');
    program.pipes[0]!.end('hello');
    expect(`${await buffer(program.pipes[1]!)}`).toBe('hello');
    expect(await program.exited).toBe(0);
  });

  it('holds back a program whose output is not read', async () => {
    const program = await host.programs!.spawn(['sh', '-c', 'head -c 20000000 /dev/zero; touch flooded']);
    await sh(host, 'sleep 0.3');
    expect(existsSync(join(workFolder, 'flooded'))).toBe(false);
    expect((await buffer(program.stdout)).length).toBe(20_000_000);
  });

  it('kills the whole group, also after its leader has gone', async () => {
    const program = await host.programs!.spawn(['sh', '-c', 'sleep 300 & exit 0']);
    expect(await program.exited).toBe(0);
    program.kill();
    expect(`${await buffer(program.stdout)}`).toBe('');
    const sleeper = await host.programs!.spawn(['sleep', '300']);
    sleeper.kill('SIGTERM');
    expect(await sleeper.exited).toBe(143);
  });

  it('names a missing program or folder, and carries on', async () => {
    await expect(host.programs!.spawn(['no-such-program'])).rejects.toThrow(/no-such-program does not exist/);
    await expect(host.programs!.spawn(['true'], { cwd: '/nowhere' })).rejects.toThrow(
      /folder \/nowhere does not/,
    );
    await expect(host.programs!.spawn(['echo', 'a\0b'])).rejects.toThrow(/could not be started/);
    await expect(host.programs!.spawn([])).rejects.toThrow(/could not be started/);
    expect((await sh(host, 'true')).status).toBe(0);
  });

  it.runIf(spec.sandbox && existsSync('/usr/bin/npm') && existsSync('/usr/bin/pip'))(
    'installs npm and Python packages in its home',
    async () => {
      const script = `set -e; mkdir -p tool wheel/hello-1.dist-info; cd tool
      echo '{"name":"tool","version":"1.0.0","bin":"tool.sh"}' > package.json; printf '#!/bin/sh\\necho npm' > tool.sh
      npm install -g --offline --no-audit --no-update-notifier . >&2; tool; cd ../wheel
      echo 'print("pip")' > hello.py; cd hello-1.dist-info; touch RECORD
      printf 'Metadata-Version: 2.1\\nName: hello\\nVersion: 1\\n' > METADATA
      printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n' > WHEEL; cd ..
      python3 -m zipfile -c ~/hello-1-py3-none-any.whl *; cd
      pip install --user --no-index --disable-pip-version-check *.whl >&2; python3 -m hello
      python3 -m venv --without-pip env; env/bin/python -c 'print("venv")'`;
      const env = spec.sandbox ? shellEnvironment('lasting') : {};
      expect(await sh(host, script, { env })).toMatchObject({ out: 'npm\npip\nvenv', status: 0 });
      expect(readFileSync(join(workFolder, 'tool/package.json'), 'utf8')).toContain('tool');
    },
  );
});
