/**
 * Whether what Claude is sent after an action is what the screen comes to, in programs that others wrote. Besides
 * what the tests do, it needs LibreOffice Calc and what bench/apps does.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Transformer } from '@napi-rs/image';
import { openTargets } from '../src/main/screen/accessibility/targets.ts';
import { calls, computer, say, startApi } from '../test/support/api/index.ts';
import { pictureTokens } from '../test/support/api/pictures.ts';
import { deskhandWith } from '../test/support/deskhand.ts';
import { startDisplay, until } from '../test/support/display.ts';
import { demandClean } from './clicking.ts';
import { type Move, SCENES, type Scene } from './resting/scenes.ts';
import { median, ms, type Row, sample } from './support.ts';

const ROUNDS = sample(3, 1);
const LATER_MS = 700;
/** Fewer pixels than this are a caret, a status line or a tab's icon. */
const NOTICEABLE = 2000;

function pixelsApart(one: Buffer, other: Buffer): number {
  const [a, b] = [one, other].map((bytes) => new Transformer(bytes).rawPixelsSync()) as [Buffer, Buffer];
  const count = 1280 * 800;
  let apart = 0;
  for (let at = 0; at < count; at++)
    if (Math.abs(a[at * (a.length / count) + 1]! - b[at * (b.length / count) + 1]!) > 32) apart++;
  return apart;
}

async function measure(name: string, { program, title, open, moves }: Scene): Promise<Row> {
  const [display, api] = await Promise.all([startDisplay({ bus: true }), startApi({ retainBodies: false })]);
  const [close, targets] = await Promise.all([open(display), openTargets(display.address)]);
  async function callFor(move: Move) {
    if ('key' in move) return computer('key', { text: move.key });
    if ('type' in move) return computer('type', { text: move.type });
    const query = { program, role: move.click[0], named: (name: string) => move.click[1].test(name) };
    const find = async () => (await targets.find(query, AbortSignal.timeout(10_000)))?.controls[0]?.bounds;
    const { x, y, width, height } = await until(find, `${move.click[1]} in ${name}`, 15_000);
    return computer('left_click', { coordinate: [x + (width >> 1), y + (height >> 1)] });
  }
  try {
    await display.findWindow(title);
    await sleep(3000);
    // LibreOffice opens with a tip.
    await display.run('xdotool', 'key', 'Escape');
    const total = moves.length * ROUNDS;
    const times: number[] = [];
    let [turn, final, share] = [0, 0, 0];
    api.always(async ({ picture, newPictures, arrivedAt }) => {
      if (turn > 0) {
        times.push(arrivedAt - api.requests.at(-2)!.finishedAt!);
        share += newPictures.reduce((sum, each) => sum + pictureTokens(each), 0) / pictureTokens(picture!);
        await sleep(LATER_MS);
        await display.run('scrot', '--silent', '--overwrite', 'later.png');
        const later = readFileSync(join(display.home, 'later.png'));
        if (pixelsApart(Buffer.from(picture!.data, 'base64'), later) < NOTICEABLE) final++;
        else console.error(`${name}: not final after ${Object.values(moves[(turn - 1) % moves.length]!)}`);
      }
      if (turn === total) return say('Done');
      return calls(await callFor(moves[turn++ % moves.length]!), computer('screenshot'));
    });
    const deskhand = deskhandWith({ ...api.env, XAUTHORITY: display.xauthority });
    demandClean(
      await deskhand.run(['run', 'Look round', '--display', display.display, '--ask', 'never', '--json']),
    );
    return {
      measure: `Pictures that are final, in ${name}`,
      ours: `${final} of ${total}, in ${ms(median(times))}, for ${Math.round((100 * share) / total)}% of whole screenshots’ tokens`,
    };
  } finally {
    await Promise.all([close(), targets.close(), api.stop()]);
    await display.stop();
  }
}

export async function run(): Promise<Row[]> {
  const rows = [];
  for (const [name, scene] of Object.entries(SCENES))
    if (name.match(process.env.BENCH_ONLY ?? '')) rows.push(await measure(name, scene));
  return rows;
}
