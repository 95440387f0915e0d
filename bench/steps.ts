import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { say } from '../test/support/api/index.ts';
import { type Control, demandClean, openClicking } from './clicking.ts';
import { median, ms, type Row, timed } from './support.ts';

const TURNS = 15;
/** The reference way runs before every fifth reply, on the same page. */
const REFERENCE_EVERY = 5;
/** A real reply takes longer. Without a wait, the page would still be busy with the last click. */
const THINKING_MS = 700;

async function measure(size: string, control: Control): Promise<Row> {
  const { display, site, api, button, click, start, gaps, stop } = await openClicking(size, { control });
  const [width, height] = size.split('x').map(Number) as [number, number];
  const shot = join(display.home, 'shot.png');
  const reference: number[] = [];
  async function referenceStep(turn: number, picture: { width: number; height: number }) {
    await display.run('xdotool', 'mousemove', ...button(turn, { width, height }).map(String), 'click', '1');
    await sleep(2000);
    await display.run('scrot', '-p', '-o', shot);
    await display.run('convert', shot, '-resize', `${picture.width}x${picture.height}!`, shot);
    await readFile(shot, 'base64');
  }
  try {
    let turn = 0;
    api.always(async ({ picture }) => {
      if (turn === TURNS) return say('Done');
      if (turn % REFERENCE_EVERY === 2) reference.push(await timed(() => referenceStep(turn + 1, picture!)));
      await sleep(THINKING_MS);
      return click(turn++, picture!);
    });
    const result = await start().finished;
    demandClean(result);
    const seen = result
      .ofType('step_finished')
      .filter(({ step, changed }) => step % 2 === 1 && changed).length;
    if (seen !== TURNS || site.reports.length !== 1 + TURNS + reference.length)
      throw new Error('A click was missed');
    const [ours, theirs] = [median(gaps()), median(reference)];
    return {
      measure: `Click and screenshot, ${size}, with ${api.reviews.length} of ${TURNS} clicks reviewed`,
      ours: `${ms(ours)}, ${(theirs / ours).toFixed(1)}x quicker`,
      against: `${ms(theirs)} with xdotool, a 2 s sleep, scrot and ImageMagick`,
      target: '≥ 10x quicker',
      met: theirs / ours >= 10,
    };
  } finally {
    await stop();
  }
}

export async function run(): Promise<Row[]> {
  const rows = [];
  for (const size of ['1280x800', '1920x1080', '3840x2160']) rows.push(await measure(size, 'link'));
  return [...rows, await measure('1280x800', 'button')];
}
