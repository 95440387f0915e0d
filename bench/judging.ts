import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { EMPTY_HISTORY, type InputEffect, judgeInput } from '../src/main/approval/desktop/judge-input.ts';
import { openTargets } from '../src/main/screen/accessibility/targets.ts';
import type { Target } from '../src/shared/actions/effects.ts';
import { click, keys } from '../test/main/approval/desktop/effects.ts';
import type { LabelledAction } from '../test/main/approval/labelled/score-actions.ts';
import { launchChromium, launchFirefox } from '../test/support/browsers.ts';
import { startDisplay, until } from '../test/support/display.ts';
import { startSite } from '../test/support/site.ts';
import { median, type Row } from './support.ts';

const ROUNDS = 21;
const LIMIT_MS = 60;
const ROW_HEIGHT = 60;
const CONTROLS = [
  '<button>Send</button>',
  '<a href="/next">Read on</a>',
  '<form><input aria-label=Name autofocus><input type=password><button>Sign in</button></form>',
  '<div role=dialog><button>OK</button> Delete 40 files?</div>',
  '<textarea aria-label=Message></textarea>',
];
const ARTICLE = '<p>Some <b>ordinary</b> text, with <a href="/more">a link</a> in it.</p>'.repeat(200);
const PAGE = `${CONTROLS.map((html) => `<div style="height:${ROW_HEIGHT}px">${html}</div>`).join('')}${ARTICLE}`;

async function medianOver(rounds: number, job: (round: number) => unknown, pauseMs = 0): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    if (pauseMs > 0) await sleep(pauseMs);
    const start = performance.now();
    await job(round);
    times.push(performance.now() - start);
  }
  return median(times);
}

export async function run(): Promise<Row[]> {
  const display = await startDisplay({ bus: true });
  const site = await startSite({ '/': `<body style="margin:0">${PAGE}` });
  const targets = await openTargets(display.address);
  const { signal } = new AbortController();
  const rows: Awaited<ReturnType<typeof run>> = [];

  async function add(measure: string, time: number) {
    const plain = await medianOver(5, () => display.run('xdotool', 'mousemove', '1270', '790', 'sleep', '0'));
    const against = `${plain.toFixed(1)} ms for one xdotool call`;
    rows.push({
      measure,
      ours: `${time.toFixed(1)} ms`,
      against,
      target: `≤ ${LIMIT_MS} ms`,
      met: time <= LIMIT_MS,
    });
  }

  async function measure(
    name: string,
    program: { stop(): Promise<void> },
    pointAt: (round: number, focus: Target) => { x: number; y: number },
  ) {
    await until(async () => (await targets.focused(signal)).editable, `${name} to start`);
    await sleep(1500);
    const focus = await targets.focused(signal);
    const judgeClick = async (round: number) =>
      judgeInput(click(await targets.at(pointAt(round, focus), signal)), EMPTY_HISTORY);
    const judgeKey = async () => judgeInput(keys('Return', await targets.focused(signal)), EMPTY_HISTORY);
    await add(`Reading and judging a click in ${name}`, await medianOver(ROUNDS, judgeClick, 40));
    await add(`Reading and judging a key in ${name}`, await medianOver(ROUNDS, judgeKey, 40));
    await program.stop();
  }

  try {
    const onPage = (round: number) => ({ x: 15, y: (round % CONTROLS.length) * ROW_HEIGHT + 10 });
    await measure(
      'Chromium',
      launchChromium(display, site, '/', ['--kiosk', '--force-renderer-accessibility']),
      onPage,
    );
    await measure('Firefox', launchFirefox(display, site), onPage);
    await measure('mousepad', display.launch('mousepad'), (_, { bounds }) => ({
      x: bounds!.x + 40,
      y: bounds!.y + 40,
    }));
    const set = new URL('../test/main/approval/labelled/actions-tuning.json', import.meta.url);
    const cases: LabelledAction[] = JSON.parse(readFileSync(set, 'utf8'));
    await add(
      'Judging alone',
      await medianOver(cases.length, (index) =>
        judgeInput(cases[index]!.effect as InputEffect, EMPTY_HISTORY),
      ),
    );
    return rows;
  } finally {
    await Promise.all([targets.close(), display.stop(), site.stop()]);
  }
}
