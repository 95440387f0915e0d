import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startDisplay, type TestDisplay } from '../../../support/display.ts';
import { type Computer, inputState, openComputer } from './harness.ts';
import { KEYBOARDS, MIXED, PROGRAMS, setKeyboard, type TextProgram } from './programs.ts';

let display: TestDisplay;
let computer: Computer;

beforeAll(async () => {
  process.env.LC_ALL = 'C';
  display = await startDisplay({ wm: 'jwm' });
  computer = await openComputer(display.address);
});
afterAll(async () => {
  await computer?.close();
  await display?.stop();
});

describe.each(Object.keys(PROGRAMS))('in %s', (name) => {
  let program: TextProgram;
  beforeAll(async () => {
    await setKeyboard(display, {});
    program = await PROGRAMS[name]!(display);
  });
  afterAll(() => program?.stop());

  test.each(KEYBOARDS)(
    'every character arrives under $layout, group $group, Caps Lock $caps',
    async (keyboard) => {
      await setKeyboard(display, keyboard);
      const before = await inputState(display.address);
      await computer.act('type', { text: MIXED });
      expect(await inputState(display.address)).toEqual(before);
      expect(await program.take()).toBe(MIXED);
    },
  );

  test.each([
    { layout: 'us', num: false },
    { layout: 'de', num: true },
  ])('keypad keys keep their meaning under $layout, Num Lock $num', async (keyboard) => {
    await setKeyboard(display, keyboard);
    const before = await inputState(display.address);
    for (const text of ['KP_0', 'KP_7', 'KP_Decimal', 'KP_Add', 'KP_Left', 'KP_1'])
      await computer.act('key', { text });
    await computer.act('key', { text: 'KP_End' });
    expect(await inputState(display.address)).toEqual(before);
    expect(await program.take()).toBe(name === 'xterm' ? '07.+\x1b[D1\x1b[F' : '07.1+');
  });

  test('2,000 characters arrive', async () => {
    await setKeyboard(display, {});
    const text = 'The quick brown fox, 0123456789; JUMPS!!\n'.repeat(50).slice(0, 2000);
    await computer.act('type', { text });
    expect(await program.take()).toBe(text);
  });

  test.each(['fr', 'ru'])('a shortcut works under %s with Caps Lock on', async (layout) => {
    await setKeyboard(display, { layout, caps: true });
    await computer.act('type', { text: 'kept' });
    if (name !== 'xterm') await computer.act('key', { text: 'shift+ArrowLeft', repeat: 2 });
    // In a terminal these are control characters. Elsewhere they cut, and paste twice.
    await computer.act('key', { text: 'CTRL+X' });
    await computer.act('key', { text: name === 'xterm' ? 'Control+A' : 'Control+V', repeat: 2 });
    expect(await program.take()).toBe(name === 'xterm' ? 'kept\x18\x01\x01' : 'keptpt');
  });
});
