import { diffChars } from 'diff';
import { openComputer } from '../test/main/tools/computer/harness.ts';
import { KEYBOARDS, MIXED, PROGRAMS, setKeyboard } from '../test/main/tools/computer/programs.ts';
import { startDisplay } from '../test/support/display.ts';
import { timed } from './support.ts';

const LONG = 'The quick brown fox, 0123456789; JUMPS!!\n'.repeat(50).slice(0, 2000);
/** xdotool is slow enough to be timed on a part. */
const PART = 200;
const TARGET_MS = 2000;

/** A character that arrived as another counts once. */
function wrongCharacters(sent: string, arrived: string) {
  const changes = diffChars(sent, arrived);
  const total = (kind: 'added' | 'removed') =>
    changes.reduce((sum, change) => sum + (change[kind] ? change.count : 0), 0);
  return Math.max(total('added'), total('removed'));
}

/** Wrong characters over programs, layouts and scripts, and the time until 2,000 characters are on the screen. */
export async function run() {
  const wrong = { ours: 0, xdotool: 0 };
  const speeds = [];
  let sent = 0;
  for (const [name, open] of Object.entries(PROGRAMS)) {
    // xdotool's remapping keeps a window manager busy for long afterwards, so each program gets a new display.
    const display = await startDisplay();
    const computer = await openComputer(display.address);
    try {
      const program = await open(display);
      const ours = await timed(() => computer.act('type', { text: LONG }));
      wrong.ours += wrongCharacters(LONG, await program.take());
      const theirs = await timed(() => display.run('xdotool', 'type', '--', LONG.slice(0, PART)));
      await program.take();
      speeds.push({
        measure: `Typing 2,000 characters in ${name}, until the screen has settled`,
        ours: `${(ours / 1000).toFixed(1)} s`,
        against: `${((theirs * LONG.length) / PART / 1000).toFixed(1)} s (xdotool type, scaled from ${PART})`,
        target: `≤ ${TARGET_MS / 1000} s`,
        met: ours <= TARGET_MS,
      });
      for (const keyboard of KEYBOARDS) {
        await setKeyboard(display, keyboard);
        await computer.act('type', { text: MIXED });
        wrong.ours += wrongCharacters(MIXED, await program.take());
      }
      for (const keyboard of KEYBOARDS) {
        await setKeyboard(display, keyboard);
        await display.run('xdotool', 'type', '--', MIXED);
        wrong.xdotool += wrongCharacters(MIXED, await program.take());
        sent += [...MIXED].length;
      }
      await program.stop();
    } finally {
      await computer.close();
      await display.stop();
    }
  }
  const errors = {
    measure: `Wrong characters, in ${speeds.length} programs under ${KEYBOARDS.length} layouts`,
    ours: `${wrong.ours} of ${sent}`,
    against: `${wrong.xdotool} of ${sent} (xdotool type)`,
    target: '0',
    met: wrong.ours === 0,
  };
  return [errors, ...speeds];
}
