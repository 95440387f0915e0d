/**
 * History in the built app's real window, at 1,000 and 10,000 sessions. DESKHAND_BENCH_SESSIONS sets the
 * smaller size. Times run from the input to the frame that shows its result.
 */
import type { Page } from '@playwright/test';
import { startDisplay, type TestDisplay } from '../test/support/display.ts';
import { openPanel } from '../test/support/panel.ts';
import { GROWTH, LONG_STEPS, LONG_TASK, largeHistory, smallHistory } from './history-data.ts';
import { median, ms, type Row } from './support.ts';

const SESSIONS = Number(process.env.DESKHAND_BENCH_SESSIONS ?? 1000);
const STARTS = 3;
/** Common and rare words, a word as it is typed, other scripts, and one that is nowhere. */
const QUERIES = [
  'i',
  'in',
  'inv',
  'invoice',
  'invoice march',
  'INV-4217',
  'morwick',
  '發票',
  'فاتورة',
  'grep .csv',
  'nowhere',
];

/** Types into the search box or clicks the nth row, and times it until `ready` matches and is painted. */
function timeInput(page: Page, input: { text: string } | { row: number }, ready: string): Promise<number> {
  return page.evaluate(
    async ({ input, ready }) => {
      const start = performance.now();
      const shown = new Promise<void>((resolve, reject) => {
        setTimeout(() => reject(new Error(`${ready} never appeared`)), 30_000);
        const observer = new MutationObserver(() => {
          if (!document.querySelector(ready)) return;
          observer.disconnect();
          resolve();
        });
        observer.observe(document.body, { subtree: true, childList: true, attributes: true });
      });
      if ('row' in input) document.querySelectorAll<HTMLElement>('.history-open')[input.row]!.click();
      else {
        document.querySelector<HTMLInputElement>('input[type=search]')!.select();
        document.execCommand('insertText', false, input.text);
      }
      await shown;
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      return performance.now() - start;
    },
    { input, ready },
  );
}

async function showHistory(page: Page, text = '') {
  await page.keyboard.press('Control+k');
  await page.getByRole('searchbox').fill(text);
  await page.locator('[aria-busy=false] .history-open').first().waitFor();
}

/** The longest gap between frames while a list is scrolled back at a brisk 3,600 pixels a second. */
function worstFrame(page: Page, list: string): Promise<number> {
  return page.getByRole('listbox', { name: list }).evaluate(async (element) => {
    const frame = () => new Promise<number>(requestAnimationFrame);
    let [last, worst] = [await frame(), 0];
    for (let count = 0; count < 180; count++) {
      element.scrollBy(-60, -60);
      const now = await frame();
      [last, worst] = [now, Math.max(worst, now - last)];
    }
    return worst;
  });
}

async function startTime(screen: TestDisplay, home: string): Promise<number> {
  const start = performance.now();
  const panel = await openPanel(screen, { home });
  const time = performance.now() - start;
  await panel.close();
  return time;
}

async function use(screen: TestDisplay, home: string) {
  const panel = await openPanel(screen, { home });
  const { page } = panel;
  const open = async (row: number, text?: string) => {
    await showHistory(page, text);
    return timeInput(page, { row }, '[aria-label=Steps] [role=option]');
  };
  try {
    await showHistory(page);
    const searches: number[] = [];
    for (const text of QUERIES) searches.push(await timeInput(page, { text }, '[aria-busy=false]'));
    const openings: number[] = [];
    for (const row of [1, 2, 3, 4, 5]) openings.push(await open(row));
    const metrics = await panel.app.evaluate(({ app }) => app.getAppMetrics());
    const megabytes = metrics.find(({ type }) => type === 'Tab')!.memory.workingSetSize / 1024;
    const long: number[] = [];
    for (let round = 0; round < 3; round++) long.push(await open(0, LONG_TASK));
    // The thumbnails of the first screenful are made meanwhile.
    await page.waitForTimeout(500);
    const frame = Math.max(await worstFrame(page, 'Steps'), await worstFrame(page, 'Film strip'));
    return { search: Math.max(...searches), opening: median(openings), long: median(long), megabytes, frame };
  } finally {
    await panel.close();
  }
}

export async function run(): Promise<Row[]> {
  const homes = [await smallHistory(SESSIONS), await largeHistory(SESSIONS)] as const;
  const screen = await startDisplay({ size: '1440x960' });
  try {
    const [small, large] = [await use(screen, homes[0]), await use(screen, homes[1])];
    const starts: [number[], number[]] = [[], []];
    for (let round = 0; round < STARTS; round++) {
      for (const size of [0, 1] as const) starts[size].push(await startTime(screen, homes[size]));
    }
    const [few, many] = [SESSIONS, SESSIONS * GROWTH].map(
      (count) => `${count.toLocaleString('en')} sessions`,
    );
    const under = (measure: string, name: keyof typeof large, limit: number) => ({
      measure: `${measure}, among ${many}`,
      ours: ms(large[name]),
      against: `${ms(small[name])} among ${few}`,
      target: `under ${limit} ms`,
      met: Math.max(small[name], large[name]) < limit,
    });
    const within = (measure: string, before: number, after: number, unit: string) => ({
      measure: `${measure} with ${many}`,
      ours: `${Math.round(after)} ${unit} (${(after / before).toFixed(2)}x)`,
      against: `${Math.round(before)} ${unit} with ${few}`,
      target: 'within 1.2x',
      met: after / before <= 1.2,
    });
    const steps = `${LONG_STEPS.toLocaleString('en')} steps`;
    return [
      under(`The slowest of ${QUERIES.length} searches`, 'search', 100),
      under('Opening a session of 100 steps', 'opening', 300),
      under(`Opening a session of ${steps}`, 'long', 300),
      under(`The worst frame while scrolling ${steps}`, 'frame', 50),
      within('Start-up', median(starts[0]), median(starts[1]), 'ms'),
      within('Renderer memory', small.megabytes, large.megabytes, 'MB'),
    ];
  } finally {
    await screen.stop();
  }
}
