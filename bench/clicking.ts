/** A page of text in Chromium with two controls that turn it, and the built command to click them with. */
import { Transformer } from '@napi-rs/image';
import { calls, computer, startApi, think, verdict } from '../test/support/api/index.ts';
import { launchChromium } from '../test/support/browsers.ts';
import { deskhandWith } from '../test/support/deskhand.ts';
import { startDisplay, until } from '../test/support/display.ts';
import { startSite } from '../test/support/site.ts';

/** A plain link is harmless by its nature. A button with these names is unknown, and goes to the reviewer. */
const CONTROLS = { link: 'a href="/page"', button: 'button' };
export type Control = keyof typeof CONTROLS;

interface Page {
  control?: Control;
  /** How long each click in turn takes to show its result, in ms. They repeat. */
  delays?: number[];
}

/** The top right corner has the next of these colours after each click. */
const MARKS = ['#d02020', '#20a020', '#2020d0', '#d0a020', '#a020d0'];

/** Whether a picture, in base64, shows the page as it is after this many clicks. */
export function showsClick(data: string, clicks: number): boolean {
  const image = () => new Transformer(Buffer.from(data, 'base64'));
  const { width, height } = image().metadataSync();
  const pixels = image().rawPixelsSync();
  const at = (11 * width - 10) * (pixels.length / width / height);
  const wanted = Buffer.from(MARKS[clicks % MARKS.length]!.slice(1), 'hex');
  return wanted.every((value, channel) => Math.abs(pixels[at + channel]! - value) < 24);
}

const pageWith = ({ control = 'link', delays = [0] }: Page) => `<title>Pages</title>
<style>
  body { margin: 0; font: 16px/1.5 sans-serif }
  nav { height: 12vh; display: flex } nav > * { width: 20vw; font: inherit }
  p { margin: 1em 2em; max-width: 60em }
  aside { position: fixed; top: 0; right: 0; width: 5vw; height: 5vh }
</style>
<nav>${['Previous', 'Next'].map((word, index) => `<${CONTROLS[control]} onclick="press(${index * 2 - 1}); return false">${word} page</${CONTROLS[control].split(' ')[0]}>`).join('')}</nav><main></main><aside></aside>
<script>
  const words = 'the quarter closed with orders ahead of plan while freight costs rose in every region'.split(' ');
  let seed = 1;
  const word = () => words[(seed = (seed * 48271) % 2147483647) % words.length];
  let clicks = 0;
  function press(by) {
    const delay = ${JSON.stringify(delays)}[clicks++ % ${delays.length}];
    if (delay) setTimeout(turn, delay, by);
    else turn(by);
  }
  function turn(by) {
    document.querySelector('aside').style.background = ${JSON.stringify(MARKS)}[clicks % ${MARKS.length}];
    document.querySelector('main').innerHTML = Array.from({ length: 6 }, () => '<p>' + Array.from({ length: 70 }, word).join(' ')).join('');
    report(by);
  }
  turn(0);
</script>`;

const COMMENTARY =
  'This page does not have the figure yet, so I will turn to another one and read it before deciding whether to go on or to go back.';

export async function openClicking(size: string, page: Page = {}) {
  const [display, site, api] = await Promise.all([
    startDisplay({ size, bus: true }),
    startSite({ '/': pageWith(page) }),
    startApi({ retainBodies: false }),
  ]);
  api.reviewWith(verdict('harmless'));
  launchChromium(display, site, '/', ['--kiosk', '--force-renderer-accessibility']);
  await display.findWindow('Pages');
  await until(() => site.reports.length > 0, 'the page');
  await new Promise((resolve) => setTimeout(resolve, 3000));
  const deskhand = deskhandWith({ ...api.env, XAUTHORITY: display.xauthority });

  /** The centre of one button or the other, on a screen or picture of this size. */
  const button = (turn: number, { width, height }: { width: number; height: number }) => [
    Math.round(width * (turn % 2 ? 0.1 : 0.3)),
    Math.round(height * 0.06),
  ];
  return {
    display,
    site,
    api,
    button,
    /** A reply that clicks and looks. */
    click: (turn: number, picture: { width: number; height: number }) =>
      calls(
        think(COMMENTARY),
        computer('left_click', { coordinate: button(turn, picture) }),
        computer('screenshot'),
      ),
    /** Runs a task in the default mode, where each click is read and judged. */
    start: (env: Record<string, string> = {}) =>
      deskhand.start(
        [
          'run',
          'Find the figure',
          '--display',
          display.display,
          '--max-steps',
          '10000',
          '--max-cost',
          '500',
          '--json',
        ],
        { env },
      ),
    /** From the end of each reply to the arrival of the next request, in ms. */
    gaps: () =>
      api.requests.slice(1).map(({ arrivedAt }, index) => arrivedAt - api.requests[index]!.finishedAt!),
    stop: () => Promise.all([display.stop(), site.stop(), api.stop()]),
  };
}

export function demandClean({
  code,
  stderr,
  ofType,
}: {
  code: number;
  stderr: string;
  ofType(type: string): any[];
}) {
  const bad = ofType('step_finished').find(({ outcome }) => outcome !== 'done');
  if (code !== 0 || bad) throw new Error(`The task did not run cleanly: ${stderr}${JSON.stringify(bad)}`);
}
