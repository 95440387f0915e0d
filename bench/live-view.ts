import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { descendants } from '../test/main/sandbox/processes.ts';
import { calls, say, startApi, tool } from '../test/support/api/index.ts';
import { startDisplay, until } from '../test/support/display.ts';
import { openPanel } from '../test/support/panel.ts';
import { tempFolder } from '../test/support/temp.ts';
import type { Row } from './support.ts';

const SPAN_MS = 4000;
const SETTLE_MS = 2500;
const TICK_MS = 10;
/** Fills the screen with text that scrolls about 40 times a second, while the file `move` has something in it. */
const SCROLLER = `while :; do if [ -s move ]; then printf "$RANDOM %.0s" {1..34}; echo; sleep 0.02; else sleep 0.2; fi; done`;

/** The processor time so far, in milliseconds, of those processes that have this name. */
function spent(pids: number[], name: string): number {
  let ticks = 0;
  for (const pid of pids) {
    try {
      const [, comm, rest] = /\((.*)\) (.*)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))!;
      const fields = rest!.split(' ');
      if (comm === name) ticks += Number(fields[11]) + Number(fields[12]);
    } catch {
      // It was one of the scroller's, and has ended.
    }
  }
  return ticks * TICK_MS;
}

/** Measures the built app's window, showing a private desktop that a task has left open. */
export async function run(): Promise<Row[]> {
  const [screen, api] = await Promise.all([startDisplay({ size: '1440x960' }), startApi()]);
  const panel = await openPanel(screen, { env: api.env });
  try {
    const workFolder = tempFolder();
    writeFileSync(join(workFolder, 'scroll'), SCROLLER);
    const command = 'setsid -f xterm -maximized -e bash scroll >/dev/null 2>&1';
    api.script(calls(tool('bash', { command })), say('Scrolling.'));
    await panel.page.evaluate(async (workFolder) => {
      const page = globalThis as any;
      const { prototype } = page.CanvasRenderingContext2D;
      const { drawImage } = prototype;
      page.painted = 0;
      prototype.drawImage = function (...args: unknown[]) {
        page.painted++;
        drawImage.apply(this, args);
      };
      const { value: settings } = await page.deskhand.call('getSettings');
      // The sandbox plays no part in the view, and only the scroller runs there.
      const desktop = { type: 'private', sandbox: false };
      const options = { ...settings, desktop, workFolder, approval: { mode: 'never', kinds: {} } };
      await page.deskhand.call('addTask', { text: 'Scroll', options });
    }, workFolder);
    await panel.open('Scroll');
    await panel.outcome('Finished').waitFor();
    const painted = () => panel.page.evaluate((): number => (globalThis as any).painted);
    const move = (on: boolean) => writeFileSync(join(workFolder, 'move'), on ? 'yes' : '');
    move(true);
    await until(async () => (await painted()) > 30, 'the screen to move');

    async function measure() {
      await sleep(SETTLE_MS);
      const app = panel.app.process().pid!;
      const pids = [app, ...descendants(app)];
      const sample = async () => [
        await painted(),
        spent(pids, 'electron'),
        spent(pids, 'Xvfb'),
        performance.now(),
      ];
      const before = await sample();
      await sleep(SPAN_MS);
      const [frames, own, server, ms] = (await sample()).map((value, index) => value - before[index]!);
      return { rate: (1000 * frames!) / ms!, own: (100 * own!) / ms!, server: (100 * server!) / ms! };
    }
    const moving = await measure();
    move(false);
    const idle = await measure();
    await panel.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.minimize());
    move(true);
    const hidden = await measure();

    const cpu = (state: string, { own, server, rate }: typeof moving, limit: number, still = true) => ({
      measure: `Live view’s share of one core, ${state}`,
      ours: `${own.toFixed(1)}%`,
      against: `${server.toFixed(1)}% for the desktop’s X server`,
      target: `under ${limit}%${still ? ', and no frame' : ''}`,
      met: own < limit && (!still || rate === 0),
    });
    return [
      {
        measure: 'Live view’s frames a second, a full screen of text scrolling',
        ours: moving.rate.toFixed(1),
        against: `${idle.rate.toFixed(1)} idle, ${hidden.rate.toFixed(1)} hidden`,
        target: '10 or more',
        met: moving.rate >= 10,
      },
      cpu('scrolling', moving, 100, false),
      cpu('screen idle', idle, 2),
      cpu('scrolling with the window minimised', hidden, 2),
    ];
  } finally {
    await panel.close();
    await Promise.all([api.stop(), screen.stop()]);
  }
}
