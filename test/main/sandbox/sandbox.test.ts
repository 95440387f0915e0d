import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { checkSandbox, findApps } from '../../../src/main/desktop/private/private-desktops.ts';
import { pinSocket } from '../../../src/main/sandbox/display-number.ts';
import { explainSandboxError } from '../../../src/main/sandbox/sandbox-check.ts';
import { connectBus, socketOf } from '../../../src/main/screen/accessibility/bus.ts';
import { startDisplay } from '../../support/display.ts';
import { tempFolder } from '../../support/temp.ts';
import { OFFLINE, outside, setUp, sh, startOwner, UNSANDBOXED } from './support.ts';

function stubEnv(name: string, value: string) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

describe('the sandbox', () => {
  it('shows the work folder and a read-only system, and no other file or key', async () => {
    const home = tempFolder();
    stubEnv('HOME', home);
    stubEnv('ANTHROPIC_API_KEY', 'canary-key');
    stubEnv('OTHER_TOKEN', 'canary-token');
    writeFileSync(join(home, 'diary'), 'secret');
    const { acquire, work, dataFolder } = setUp();
    symlinkSync(join(home, 'diary'), join(work, 'link'));
    const host = await acquire();
    for (const path of [join(home, 'diary'), 'link', dataFolder, import.meta.filename]) {
      expect((await sh(host, `test -e ${path}`)).status, path).toBe(1);
    }
    for (const path of ['/usr/new', '/etc/new', '/new', '$XAUTHORITY']) {
      expect((await sh(host, `touch ${path}`)).err, path).toContain('Read-only');
    }
    expect((await sh(host, 'env; cat /proc/[0-9]*/environ')).out).not.toContain('canary');
    expect((await sh(host, 'ls /proc/1/fd')).out, 'inherited descriptors').toBe('0\n1\n2');
    expect((await sh(host, 'wc -c < /etc/shadow || echo 0')).out).toBe('0');
    expect((await sh(host, 'echo made > made && touch ~/own /tmp/own')).status).toBe(0);
    expect(readFileSync(join(work, 'made'), 'utf8')).toBe('made\n');
  });

  it('hides Deskhand’s data inside the work folder, and keeps it in its place', async () => {
    const work = tempFolder();
    const dataFolder = join(work, 'share', 'deskhand');
    mkdirSync(dataFolder, { recursive: true });
    writeFileSync(join(dataFolder, 'secrets.json'), 'canary');
    const host = await setUp({ dataFolder }).acquire(OFFLINE, 'one', work);
    expect((await sh(host, 'ls -A share/deskhand')).out).toBe('');
    for (const script of ['touch share/deskhand/x', 'mv share moved', 'mv share/deskhand share/moved']) {
      expect((await sh(host, script)).status, script).toBe(1);
    }
    expect(readFileSync(join(dataFolder, 'secrets.json'), 'utf8')).toBe('canary');
  });

  it('shows only the work folder when that lies inside the data', async () => {
    const { acquire, dataFolder } = setUp();
    const work = join(dataFolder, 'work', 'a "task" $HOME é');
    mkdirSync(work, { recursive: true });
    await expect(acquire(OFFLINE, 'one', dataFolder)).rejects.toThrow(/own data/);
    const host = await acquire(OFFLINE, 'one', work);
    expect((await sh(host, `ls -A ${dataFolder}`)).out).toBe('work');
    expect((await sh(host, '. ~/.config/user-dirs.dirs; echo "$XDG_DOWNLOAD_DIR"')).out).toBe(work);
  });

  it('cannot reach a display or an abstract socket outside', async () => {
    const display = await startDisplay({ wm: false, serverArgs: ['-ac'] });
    onTestFinished(display.stop);
    const host = await setUp().acquire();
    expect(readFileSync('/proc/net/unix', 'utf8')).toContain(`@/tmp/.X11-unix/X${display.display.slice(1)}`);
    expect((await sh(host, 'cat /proc/net/unix')).out).not.toContain(`X${display.display.slice(1)}`);
    expect((await sh(host, `DISPLAY=${display.display} xdotool getdisplaygeometry`)).status).not.toBe(0);
    expect((await sh(host, 'xdotool getdisplaygeometry')).out).toBe('1280 800');
  });

  it('keeps its addresses when a program swaps the sockets for links', async () => {
    const other = await startDisplay({ wm: false, size: '640x480', serverArgs: ['-ac'] });
    onTestFinished(other.stop);
    const host = await setUp().acquire();
    const swap = `for s in /tmp/.X11-unix/* $XDG_RUNTIME_DIR/at-spi/*; do ln -sf /tmp/.X11-unix/X${other.display.slice(1)} $s || exit; done`;
    expect((await sh(host, swap)).status).toBe(0);
    expect(await outside(host, 'xdotool', 'getdisplaygeometry')).toBe('1280 800');
    const bus = connectBus(socketOf(host.accessibilityBus!)!);
    onTestFinished(bus.close);
    const daemon = 'org.freedesktop.DBus';
    expect(await bus.call({ destination: daemon, path: '/', interface: daemon, member: 'GetId' })).toMatch(
      /^\w{32}$/,
    );
  });

  it('does not take a link for a socket', async () => {
    const folder = tempFolder();
    const server = createServer().listen(join(folder, 'real'));
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    symlinkSync(join(folder, 'real'), join(folder, 'made'));
    expect(() => pinSocket(join(folder, 'made'), join(folder, 'pinned'))).toThrow(/replaced/);
    expect(existsSync(join(folder, 'pinned'))).toBe(false);
  });
});

describe('where the sandbox cannot start', () => {
  it('finds nothing wrong here', async () => {
    expect(await checkSandbox()).toBeNull();
  });

  it('fails with the cause and the way without it, and never falls back', async () => {
    const bin = tempFolder();
    writeFileSync(
      join(bin, 'bwrap'),
      '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2; exit 1',
      { mode: 0o755 },
    );
    stubEnv('PATH', `${bin}:${process.env.PATH}`);
    const { acquire, desktops } = setUp();
    await expect(acquire()).rejects.toThrow(/sandbox .*No permissions.*--no-sandbox/);
    expect(desktops.list()).toEqual([]);
    expect((await checkSandbox())?.fix).toContain('--no-sandbox');
    expect((await acquire(UNSANDBOXED)).reach.sandboxed).toBe(false);
  });

  it('reports a kernel that allows no more namespaces', async () => {
    const limited = [
      'unshare',
      '-Ur',
      'sh',
      '-c',
      'echo 0 > /proc/sys/user/max_user_namespaces; exec "$@"',
      'sh',
    ];
    const { report } = startOwner(
      { dataFolder: tempFolder(), workFolder: tempFolder(), spec: OFFLINE },
      limited,
    );
    expect(await report).toMatchObject({
      cause: expect.stringMatching(/sandbox.*namespace/),
      fix: expect.stringContaining('--no-sandbox'),
    });
  });

  it('names the missing programs and their packages', async () => {
    stubEnv('PATH', tempFolder());
    await expect(setUp().acquire()).rejects.toThrow(
      /Xvfb.*bwrap.*apt install xvfb jwm dbus bash bubblewrap util-linux/,
    );
  });

  it('fits the fix to the machine', () => {
    const said = 'bwrap: setting up uid map: Permission denied';
    expect(explainSandboxError(said, { container: false, appArmorRestricts: true }).fix).toContain(
      'apparmor_parser',
    );
    expect(explainSandboxError(said, { container: true, appArmorRestricts: true }).fix).toContain(
      '--security-opt',
    );
    expect(explainSandboxError(said, { container: false, appArmorRestricts: false }).fix).toContain(
      'max_user_namespaces',
    );
  });

  it('refuses to limit the network without it', async () => {
    await expect(setUp().acquire({ ...OFFLINE, sandbox: false })).rejects.toThrow(/cannot be limited/);
  });
});

describe('findApps', () => {
  it('passes over Snaps and Flatpaks, and says how to get a build that works', () => {
    const bin = tempFolder();
    const program = (name: string, script = '') =>
      writeFileSync(join(bin, name), `#!/bin/sh\n${script}`, { mode: 0o755 });
    program('snap');
    symlinkSync('snap', join(bin, 'chromium'));
    program('firefox', 'exec /snap/bin/firefox "$@"');
    program('mousepad', 'exec flatpak run org.xfce.mousepad');
    const search = { folders: [bin], isVisible: (path: string) => path.startsWith(bin) };
    expect(findApps(search).apps).toEqual([]);
    expect(findApps(search).problems).toEqual(
      expect.arrayContaining([
        {
          id: 'firefox',
          cause: expect.stringContaining('Firefox is installed as a Snap'),
          fix: expect.stringContaining('.deb'),
        },
        {
          id: 'chromium',
          cause: expect.stringContaining('Chromium is installed as a Snap'),
          fix: expect.stringContaining('.deb'),
        },
        {
          id: 'editor',
          cause: expect.stringContaining('as a Flatpak'),
          fix: expect.stringContaining('mousepad'),
        },
      ]),
    );
    program('google-chrome');
    expect(findApps(search).apps).toMatchObject([{ id: 'chromium', label: 'Chrome' }]);
    expect(findApps({ folders: [bin] }).problems[1]?.cause).toContain('Snap');
  });
});
