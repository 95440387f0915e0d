import { setTimeout as sleep } from 'node:timers/promises';
import { calls, computer, startApi } from '../test/support/api/index.ts';
import { deskhandWith } from '../test/support/deskhand.ts';
import { startDisplay, until } from '../test/support/display.ts';
import { startRecorder } from '../test/support/recorder.ts';
import { ms, type Row } from './support.ts';

const ACTIONS = [
  computer('type', { text: 'The quick brown fox. '.repeat(400) }),
  computer('type', {
    text: Array.from({ length: 3000 }, (_, index) => String.fromCodePoint(0x4e00 + index)).join(''),
  }),
  computer('hold_key', { text: 'shift', duration: 30 }),
  computer('key', { text: 'ctrl+a', repeat: 100 }),
  computer('left_click_drag', { start_coordinate: [100, 100], coordinate: [900, 600] }),
];
const ROUNDS = 2;

/** Xvfb stamps events with the system's monotonic clock. */
const serverTime = () => Number((process.hrtime.bigint() / 1_000_000n) % 2n ** 32n);

export async function run(): Promise<Row[]> {
  const [display, api] = await Promise.all([startDisplay({ wm: false }), startApi()]);
  const recorder = await startRecorder(display);
  const deskhand = deskhandWith({ ...api.env, XAUTHORITY: display.xauthority });
  const delays: number[] = [];
  try {
    for (const action of Array.from({ length: ROUNDS }, () => ACTIONS).flat()) {
      await recorder.clear();
      api.script(calls(action, action));
      const command = deskhand.start(['run', 'Type', '--display', display.display, '--ask', 'never'], {});
      await until(recorder.pressed, 'input to begin');
      await sleep(30);
      const stoppedAt = serverTime();
      command.child.kill('SIGINT');
      await command.finished;
      delays.push((await recorder.events()).at(-1)!.time - stoppedAt);
    }
  } finally {
    await Promise.all([display.stop(), api.stop()]);
  }
  const worst = Math.max(...delays);
  return [
    {
      measure: `Stop to the last input event, worst of ${delays.length}`,
      ours: ms(worst),
      against: '',
      target: '≤ 200 ms',
      met: worst <= 200,
    },
  ];
}
