/** What the running app holds of the machine. */
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Panel } from '../../test/support/panel.ts';

const MB = 2 ** 20;
const SOCKETS = '/tmp/.X11-unix';

/** A process can end between being listed and being read. */
function orEmpty(read: () => string) {
  try {
    return read();
  } catch {
    return '';
  }
}

const proc = (pid: string, file: string) => orEmpty(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
const resident = (pid: string) => Number(/VmRSS:\s+(\d+)/.exec(proc(pid, 'status'))?.[1]) / 1024;

/** `temporary` is the app's TMPDIR. It must have been started with --js-flags=--expose-gc. */
export function gaugesOf(panel: Panel, temporary: string) {
  const main = `${panel.app.process().pid}`;
  /** Every process seen below the app, by id and start time, so that orphans and zombies count too. */
  const seen = new Set<string>();
  const desktopFolders = new Set<string>();

  /** Call it often. It gives the app's processes, and notes those that might be left behind. */
  function watch() {
    const all = readdirSync('/proc')
      .filter(Number)
      .map((pid) => {
        const fields = proc(pid, 'stat').split(') ').at(-1)!.split(' ');
        return { pid, parent: fields[1], key: `${pid}@${fields[19]}` };
      });
    const own = new Set(all.filter(({ pid, key }) => pid === main || seen.has(key)));
    for (const { pid, key } of own) {
      for (const child of all) if (child.parent === pid) own.add(child);
      seen.add(key);
      const folder = /\/tmp\/deskhand-desktop-\w+/.exec(proc(pid, 'cmdline'));
      if (folder) desktopFolders.add(folder[0]);
    }
    return [...own].map(({ pid }) => pid);
  }

  async function read() {
    const inMain = await panel.app.evaluate(({ BrowserWindow }) => {
      globalThis.gc!();
      const { heapUsed, external } = process.memoryUsage();
      const oldest = BrowserWindow.getAllWindows().toSorted((a, b) => a.id - b.id)[0]!;
      return { heap: heapUsed + external, renderer: `${oldest.webContents.getOSProcessId()}` };
    });
    const page = await panel.page.context().newCDPSession(panel.page);
    await page.send('HeapProfiler.collectGarbage');
    const { usedSize, embedderHeapUsedSize } = await page.send('Runtime.getHeapUsage');
    await page.detach();
    const processes = watch().length;
    const folders = [...desktopFolders];
    const links = readdirSync(SOCKETS)
      .map((name) => orEmpty(() => readlinkSync(join(SOCKETS, name))))
      .filter((target) => folders.some((folder) => target.startsWith(folder)));
    return {
      mainHeap: inMain.heap / MB,
      mainResident: resident(main),
      rendererHeap: (usedSize + embedderHeapUsedSize) / MB,
      rendererResident: resident(inMain.renderer),
      descriptors: readdirSync(`/proc/${main}/fd`).length,
      threads: readdirSync(`/proc/${main}/task`).length,
      processes,
      temporaries: readdirSync(temporary).length + folders.filter(existsSync).length + links.length,
    };
  }

  return { watch, read };
}

export type Reading = Awaited<ReturnType<ReturnType<typeof gaugesOf>['read']>>;
