import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { prepareWorkFolder, tidyWorkFolder } from '../../../src/main/files/work/work-folder.ts';
import { createSecretSet } from '../../../src/main/secrets/secret-set.ts';
import { DesktopBusy } from '../../../src/main/util/desktop-busy.ts';
import { sleep } from '../../../src/main/util/waiting.ts';
import { Failure } from '../../../src/shared/problem.ts';
import { tempFolder } from '../../support/temp.ts';
import { descendants, processes } from './processes.ts';
import { NAMED, never, OFFLINE, only, outside, setUp, sh, startOwner, UNSANDBOXED } from './support.ts';

const throwaways = (dataFolder: string) => readdirSync(join(dataFolder, 'desktops/throwaway'));
const alive = (pids: number[]) => processes().filter(({ pid }) => pids.includes(pid));

describe('a named desktop', () => {
  it('stays open for another task, folder or network, and keeps its home', async () => {
    const { acquire, desktops, work } = setUp();
    let changes = 0;
    desktops.onChange(() => changes++);
    const first = await acquire(NAMED);
    expect(desktops.list()).toEqual([
      { key: 'named:Main', name: 'Main', open: true, usedBy: 'one', address: first.address },
    ]);
    await sh(first, 'echo kept > ~/note');
    await expect(acquire(NAMED, 'two')).rejects.toBeInstanceOf(DesktopBusy);
    await first.release();
    const second = await acquire(NAMED, 'two');
    expect(second.address).toEqual(first.address);
    await first.release();
    expect(desktops.list()[0]?.usedBy).toBe('two');
    await expect(desktops.remove('Main')).rejects.toBeInstanceOf(DesktopBusy);

    let last = second;
    const other = tempFolder();
    for (const [spec, folder] of [
      [NAMED, other],
      [{ ...only('a.test'), name: 'Main' }, other],
    ] as const) {
      await last.release();
      const next = await acquire(spec, 'three', folder);
      expect(last.gone.aborted).toBe(false);
      expect((await sh(next, `cat ~/note; [ "$(ls -A ${work})" -o -w ${work} ] || pwd`)).out).toBe(
        `kept\n${other}`,
      );
      last = next;
    }
    await last.release();
    await desktops.close('named:Main');
    expect(desktops.list()).toEqual([{ key: 'named:Main', name: 'Main', open: false }]);
    await desktops.remove('Main');
    expect(desktops.list()).toEqual([]);
    expect(changes).toBeGreaterThan(0);
    await expect(desktops.remove('../..')).rejects.toThrow(/not valid/);
  });

  it('is busy while another process’s task has it', async () => {
    const { acquire, desktops, dataFolder, work } = setUp();
    await startOwner({ dataFolder, workFolder: work, spec: NAMED }).report;
    await expect(acquire(NAMED)).rejects.toBeInstanceOf(DesktopBusy);
    await expect(desktops.remove('Main')).rejects.toBeInstanceOf(DesktopBusy);
  });

  it('is handed over by a process that has it idle', async () => {
    const { acquire, dataFolder, work } = setUp();
    const owner = startOwner({
      dataFolder,
      workFolder: work,
      spec: NAMED,
      script: 'echo theirs > ~/note',
      next: 'idle',
    });
    await owner.report;
    expect((await sh(await acquire(NAMED), 'cat ~/note')).out).toBe('theirs');
    expect(owner.child.exitCode).toBeNull();
  });

  it('opens for the person, and closes when idle unless watched', async () => {
    const { desktops, work } = setUp({ idleMs: 100 });
    const info = await desktops.openForPerson(NAMED, work, never);
    const stopWatching = desktops.keepAwake(info.key);
    await sleep(600);
    expect(await outside(info, 'xdotool', 'getdisplaygeometry')).toBe('1280 800');
    stopWatching();
    await expect.poll(() => desktops.list()[0]?.open).toBe(false);
  });
});

describe('a throwaway', () => {
  it('belongs to its session, and leaves nothing', async () => {
    const { acquire, desktops, dataFolder } = setUp();
    const first = await acquire();
    await sh(first, 'mkdir -p ~/a/b && chmod 0 ~/a');
    await first.release();
    expect((await acquire()).address).toEqual(first.address);
    expect((await sh(await acquire(OFFLINE, 'two'), 'ls ~')).out).toBe('');
    await desktops.closeAll();
    expect(throwaways(dataFolder)).toEqual([]);
    expect(existsSync(first.address.xauthority!)).toBe(false);
    expect(
      lstatSync(`/tmp/.X11-unix/X${first.address.display.slice(1)}`, { throwIfNoEntry: false }),
    ).toBeUndefined();
  });

  it('keeps an empty default work folder until it closes', async () => {
    const { acquire, desktops, dataFolder } = setUp();
    const paths = { data: dataFolder, work: tempFolder() };
    const folder = await prepareWorkFolder({
      paths,
      session: 'one',
      task: 'Look',
      secrets: createSecretSet(),
    });
    const first = await acquire(OFFLINE, 'one', folder);
    await first.release();
    await tidyWorkFolder(paths, 'one');
    expect((await acquire(OFFLINE, 'one', folder)).address).toEqual(first.address);
    await desktops.closeAll();
    expect(existsSync(folder)).toBe(false);
  });

  it('follows its work folder when that was deleted and made again', async () => {
    const { acquire, work } = setUp();
    await (await acquire()).release();
    rmSync(work, { recursive: true });
    mkdirSync(work);
    await sh(await acquire(), 'touch made');
    expect(readdirSync(work)).toEqual(['made']);
  });

  it('does not keep a command alive once idle', async () => {
    const dataFolder = tempFolder();
    const owner = startOwner({
      dataFolder,
      workFolder: tempFolder(),
      spec: only('a.test'),
      script: 'sleep 300 >/dev/null &',
      next: 'end',
    });
    expect(await owner.exited).toEqual([0, null]);
    expect(throwaways(dataFolder)).toEqual([]);
  });

  it('can be stopped while it starts', async () => {
    const { acquire, desktops, dataFolder, work } = setUp();
    const stop = new AbortController();
    const opening = acquire(OFFLINE, 'one', work, stop.signal);
    await sleep(1);
    stop.abort(new Error('stopped'));
    await expect(opening).rejects.toThrow('stopped');
    await desktops.closeAll();
    expect(throwaways(dataFolder)).toEqual([]);
    expect(descendants(process.pid)).toEqual([]);
  });
});

it('fails only its own task when it dies', async () => {
  const { acquire, desktops } = setUp();
  const [dying, other] = await Promise.all([acquire(), acquire(OFFLINE, 'two')]);
  const sleeper = await dying.programs!.spawn(['sleep', '300']);
  const output = text(sleeper.stdout).catch(() => 'cut off');
  await dying.programs!.spawn([
    'sh',
    '-c',
    'for p in /proc/[0-9]*; do grep -qx Xvfb $p/comm && kill $(basename $p); done',
  ]);
  expect(await sleeper.exited).toBe(137);
  expect(await output).toBe('');
  expect(dying.gone.reason).toBeInstanceOf(Failure);
  expect(dying.gone.reason.message).toContain('X server stopped');
  await expect(dying.programs!.spawn(['true'])).rejects.toBe(dying.gone.reason);
  expect(other.gone.aborted).toBe(false);
  expect((await sh(other, 'echo fine')).out).toBe('fine');
  await dying.release();
  expect((await sh(await acquire(), 'echo again')).out).toBe('again');
  expect(desktops.list()).toHaveLength(2);
});

describe.each([
  ['in the sandbox', OFFLINE],
  ['without the sandbox', UNSANDBOXED],
])('when Deskhand is killed, %s', (_where, spec) => {
  it('leaves no process, not even a daemon, and the next start sweeps the home', async () => {
    const dataFolder = tempFolder();
    const script = `(env -i setsid sh -c 'trap "" TERM HUP; exec sleep 321' >/dev/null 2>&1 &); sleep 0.1`;
    const owner = startOwner({ dataFolder, workFolder: tempFolder(), spec, script });
    const { address } = await owner.report;
    const pids = descendants(owner.child.pid!);
    const commands = () =>
      descendants(owner.child.pid!).map((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8'));
    await expect.poll(commands).toContain('sleep\x00321\x00');
    owner.child.kill('SIGKILL');
    await expect.poll(() => alive(pids)).toEqual([]);
    expect(existsSync(dirname(address.xauthority))).toBe(false);
    expect(throwaways(dataFolder)).toHaveLength(1);
    await setUp({ dataFolder }).desktops.closeAll();
    expect(throwaways(dataFolder)).toEqual([]);
  });
});

it.each([
  ['in the sandbox', { ...OFFLINE, network: { mode: 'on' } }],
  ['without the sandbox', UNSANDBOXED],
])('leaves no process when Deskhand is killed at any moment of starting, %s', async (_where, spec) => {
  // The test's own PID namespace holds nothing else, so whatever is left in it has outlived its owner.
  const watch =
    'exec 2>/dev/null; "$@"; echo $?; while set -- /proc/[0-9]*; [ $# -gt 1 ]; do sleep 0.05; done';
  const apart = [
    ...'unshare -Unp --map-current-user --kill-child --mount-proc bash --norc -c'.split(' '),
    watch,
    'watch',
  ];
  for (const dieAfterMs of [0, 30, 50, 120, 200]) {
    const owner = startOwner({ dataFolder: tempFolder(), workFolder: tempFolder(), spec, dieAfterMs }, apart);
    expect(await owner.report).not.toHaveProperty('cause');
    expect(await owner.exited).toEqual([0, null]);
  }
});
