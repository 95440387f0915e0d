import { spawn } from 'node:child_process';
import { type TestDisplay, until } from './display.ts';

export interface Recorded {
  type: 'KeyPress' | 'KeyRelease' | 'ButtonPress' | 'ButtonRelease' | 'MotionNotify';
  /** In pixels of the whole display. */
  x: number;
  y: number;
  /** The server's clock, in milliseconds. */
  time: number;
  /** The modifiers and buttons that were down: 1 Shift, 2 Lock, 4 Control, 8 Alt, 64 Super, 256 the left button. */
  state: number;
  button?: number;
  keysym?: string;
  text?: string;
}

export type Recorder = Awaited<ReturnType<typeof startRecorder>>;

function parse(block: string): Recorded | undefined {
  const type = /^(KeyPress|KeyRelease|ButtonPress|ButtonRelease|MotionNotify) event/m.exec(block)?.[1];
  const [, time, x, y, state] = /time (\d+),.*root:\((-?\d+),(-?\d+)\),\s+state (\w+)/.exec(block) ?? [];
  if (!type || !state) return undefined;
  const button = /, button (\d+)/.exec(block)?.[1];
  const bytes = /XmbLookupString gives \d+ bytes: \(([\da-f ]+)\)/.exec(block)?.[1] ?? '';
  return {
    type: type as Recorded['type'],
    x: Number(x),
    y: Number(y),
    time: Number(time),
    state: Number(state),
    button: button ? Number(button) : undefined,
    keysym: /keysym \w+, (\w+)\)/.exec(block)?.[1],
    text: Buffer.from(bytes.replaceAll(' ', ''), 'hex').toString().replace('\r', '\n'),
  };
}

/**
 * A focused window that logs the keys, text and clicks it receives. It is xev, so Xlib decodes the keys, not
 * Deskhand's own code. It covers the display unless given a geometry, and ends with the display.
 */
export async function startRecorder(display: TestDisplay, { geometry = '', name = 'Recorder' } = {}) {
  const whole = async () => `${(await display.run('xdotool', 'getdisplaygeometry')).replace(' ', 'x')}+0+0`;
  const args = ['-name', name, '-geometry', geometry || (await whole()), '-bw', '0'];
  const child = spawn('xev', [...args, '-event', 'keyboard', '-event', 'mouse', '-event', 'property'], {
    env: display.env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let log = '';
  child.stdout.setEncoding('latin1').on('data', (chunk) => {
    log += chunk;
  });
  const window = await display.findWindow(`^${name}$`);
  await display.run('xdotool', 'windowfocus', '--sync', window);
  let marks = 0;

  /** Everything that the window has received so far, since the last `clear`. */
  async function events(...types: Recorded['type'][]) {
    // Events arrive in order, so once this change is logged, so is all earlier input.
    const mark = `MARK_${++marks}_END`;
    await display.run('xprop', '-id', window, '-f', mark, '8s', '-set', mark, 'x');
    await until(() => log.includes(mark), 'the recorder to catch up');
    const all = log.split(/\n(?=\w+ event, serial)/).flatMap((block) => parse(block) ?? []);
    return all.filter(({ type }) => types.length === 0 || types.includes(type));
  }
  return {
    window,
    events,
    text: async () => (await events('KeyPress')).map(({ text }) => text).join(''),
    keys: async () => (await events('KeyPress')).map(({ keysym }) => keysym),
    clicks: async () => (await events('ButtonPress')).map(({ x, y, button }) => ({ x, y, button })),
    /** Whether a press has arrived yet. Unlike the others it does not wait. */
    pressed: () => /^(Key|Button)Press/m.test(log),
    async clear() {
      await events();
      log = '';
    },
    stop: () => void child.kill('SIGKILL'),
  };
}
