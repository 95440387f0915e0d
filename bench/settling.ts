import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { colourAt, openComputer } from '../test/main/tools/computer/harness.ts';
import { BUTTONS, COLOURS, openReactions, RESULT } from '../test/main/tools/computer/pages.ts';
import { startDisplay } from '../test/support/display.ts';
import { median } from './support.ts';

const ROUNDS = 5;
/** Stands for the model's time to reply. */
const THINKING_MS = 600;

/** How many pictures show the result of a click, on a page that reacts after 0, 150 and 400 ms. */
export async function run() {
  const display = await startDisplay();
  const computer = await openComputer(display.address);
  const page = await openReactions(display);
  const rows = [];
  let turn = 0;
  try {
    await sleep(1500);
    for (const [delay, coordinate] of Object.entries(BUTTONS)) {
      const shown = { ours: 0, scrot: 0 };
      const times: number[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        await sleep(THINKING_MS);
        const start = performance.now();
        await computer.act('left_click', { coordinate });
        const { picture } = await computer.act('screenshot');
        times.push(performance.now() - start);
        if ((await colourAt(picture, ...RESULT)) === COLOURS[turn++ % 3]) shown.ours++;

        await sleep(THINKING_MS);
        await display.run('xdotool', 'mousemove', ...coordinate.map(String), 'click', '1');
        await display.run('scrot', '--silent', '--overwrite', 'shot.png');
        const shot = { ...picture!, bytes: readFileSync(join(display.home, 'shot.png')) };
        if ((await colourAt(shot, ...RESULT)) === COLOURS[turn++ % 3]) shown.scrot++;
      }
      rows.push({
        measure: `Pictures that show the result, when the page reacts after ${delay} ms`,
        ours: `${shown.ours} of ${ROUNDS}, in ${Math.round(median(times))} ms`,
        against: `${shown.scrot} of ${ROUNDS} (scrot straight after xdotool)`,
        target: '100%',
        met: shown.ours === ROUNDS,
      });
    }
    return rows;
  } finally {
    await page.stop();
    await computer.close();
    await display.stop();
  }
}
