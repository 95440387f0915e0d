import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { changeSettings } from '../src/main/store/settings.ts';
import { openStore } from '../src/main/store/store.ts';
import { sleep } from '../src/main/util/waiting.ts';
import { startDisplay, type TestDisplay, until } from '../test/support/display.ts';
import { tempFolder } from '../test/support/temp.ts';
import { median, type Row } from './support.ts';

const ROOT = join(import.meta.dirname, '..');
const SWITCHES = ['--no-sandbox', '--disable-gpu', '--remote-debugging-port=0'];
const MOST_ROUNDS = 7;
const ROUNDS_WITHIN_MS = 20_000;
const IDLE_MS = 5000;

interface App {
  folder: string;
  /** Chromium's profile. */
  profile: string;
  env: Record<string, string>;
}

/** A window of the panel's size with one text box, which marks its first frame as the panel does. */
function emptyApp(): App {
  const [folder, profile] = [tempFolder(), tempFolder()];
  const files = {
    'package.json': '{ "name": "empty", "main": "main.js" }',
    'index.html': `<textarea></textarea><script>requestAnimationFrame(() => performance.mark('usable'))</script>`,
    'main.js': `const { app, BrowserWindow } = require('electron');
      app.setPath('userData', ${JSON.stringify(profile)});
      app.disableHardwareAcceleration();
      app.whenReady().then(() => {
        const window = new BrowserWindow({ width: 1360, height: 850, webPreferences: { spellcheck: false } });
        window.webContents.session.setSpellCheckerLanguages([]);
        window.loadFile('index.html');
      });`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return { folder, profile, env: {} };
}

async function deskhand(): Promise<App> {
  const home = tempFolder();
  const store = await openStore(home);
  await changeSettings(store, { welcomed: true });
  await store.close();
  const env = { DESKHAND_HOME: home, DESKHAND_DISPLAYS: '' };
  return { folder: process.env.DESKHAND_TEST_APP ?? ROOT, profile: join(home, 'window'), env };
}

/** Empty for a file that is not there, as when its process has just ended. */
function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

function threadsOf(pid: string): string[] {
  try {
    return readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`);
  } catch {
    return [];
  }
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const family = (pid: string): string[] => [
  pid,
  ...threadsOf(pid).flatMap((thread) => (read(`${thread}/children`).match(/\d+/g) ?? []).flatMap(family)),
];
const megabytes = (pid: string) =>
  sum(family(pid).map((one) => Number(/^Pss: +(\d+)/m.exec(read(`/proc/${one}/smaps_rollup`))?.[1] ?? 0))) /
  1024;

/** The share of one core that a process and its descendants use over this time, in per cent. */
async function cpuOver(pid: string, ms: number): Promise<number> {
  const nanoseconds = () =>
    new Map(
      family(pid)
        .flatMap(threadsOf)
        .map((thread) => [thread, Number.parseInt(read(`${thread}/schedstat`), 10) || 0]),
    );
  const before = nanoseconds();
  await sleep(ms);
  return (
    sum([...nanoseconds()].map(([thread, used]) => Math.max(0, used - (before.get(thread) ?? 0)))) / ms / 1e4
  );
}

/** When the page marked itself usable, in milliseconds since 1970. */
async function usableAt({ profile }: App): Promise<number | undefined> {
  const port = Number.parseInt(read(join(profile, 'DevToolsActivePort')), 10);
  const [page] = (await (await fetch(`http://127.0.0.1:${port}/json`)).json()) as any[];
  const socket = new WebSocket(page.webSocketDebuggerUrl);
  await once(socket, 'open');
  const expression = `performance.timeOrigin + performance.getEntriesByName('usable')[0].startTime`;
  socket.send(JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression } }));
  const [{ data }] = await once(socket, 'message');
  socket.close();
  return JSON.parse(data).result.result.value;
}

/** Nothing is asked of the app until it has settled, so that looking does not slow it. */
async function measure(screen: TestDisplay, app: App, idle = false) {
  rmSync(join(app.profile, 'DevToolsActivePort'), { force: true });
  const started = Date.now();
  const { child, stop } = screen.launch(
    join(ROOT, 'node_modules/electron/dist/electron'),
    [app.folder, ...SWITCHES],
    app.env,
  );
  const pid = String(child.pid);
  try {
    const { memory, at } = await until(async () => {
      if ((await cpuOver(pid, 250)) > 5) return undefined;
      const memory = megabytes(pid);
      const at = await usableAt(app).catch(() => undefined);
      return at ? { memory, at } : undefined;
    }, 'the window');
    if (idle) await sleep(2000);
    const cpu = idle ? await cpuOver(pid, IDLE_MS) : 0;
    // A clean exit lets Chromium write its caches, as it does for a person.
    child.kill('SIGTERM');
    await Promise.race([once(child, 'exit'), sleep(3000)]);
    return { time: at! - started, memory, cpu };
  } finally {
    await stop();
  }
}

export async function run(): Promise<Row[]> {
  const screen = await startDisplay({ size: '1440x960' });
  try {
    const apps = [await deskhand(), emptyApp()];
    const both = async (idle = false) => [
      await measure(screen, apps[0]!, idle),
      await measure(screen, apps[1]!, idle),
    ];
    // The first start, which fills the caches, serves for the idle figure alone.
    const [ourIdle, emptyIdle] = (await both(true)).map(({ cpu }) => cpu) as [number, number];
    const rounds: Awaited<ReturnType<typeof both>>[] = [];
    const deadline = Date.now() + ROUNDS_WITHIN_MS;
    while (rounds.length < MOST_ROUNDS && Date.now() < deadline) rounds.push(await both());

    function compare(measure: string, key: 'time' | 'memory', unit: string, limit: number) {
      const [ours, empty] = [0, 1].map((side) => median(rounds.map((round) => round[side]![key]))) as [
        number,
        number,
      ];
      return {
        measure,
        ours: `${ours.toFixed(0)} ${unit} (${(ours / empty).toFixed(2)}x)`,
        against: `${empty.toFixed(0)} ${unit} for an empty Electron window`,
        target: `within ${limit}x`,
        met: ours / empty <= limit,
      };
    }
    return [
      compare('From launch until the panel is usable', 'time', 'ms', 1.5),
      compare('Memory of all its processes (PSS)', 'memory', 'MB', 1.4),
      {
        measure: 'CPU when idle',
        ours: `${ourIdle.toFixed(2)}%`,
        against: `${emptyIdle.toFixed(2)}% for an empty Electron window`,
        target: 'under 1%',
        met: ourIdle < 1,
      },
    ];
  } finally {
    await screen.stop();
  }
}
