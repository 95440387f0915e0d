import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Keymap, openKeyboard, restoreKeymap } from '../../../src/main/screen/input/keymap.ts';
import { splitIntoBatches, splitIntoPassages, UNTYPEABLE } from '../../../src/main/screen/input/typing.ts';
import { connectDisplay } from '../../../src/main/screen/x11/connection.ts';
import { characterOf, keysymOf } from '../../../src/main/screen/x11/keysyms.ts';
import { startDisplay } from '../../support/display.ts';

test('batches hold the whole text, and never need more keys than are spare', () => {
  const texts = fc.string({ unit: 'grapheme', maxLength: 200 }).filter((text) => !UNTYPEABLE.test(text));
  const has = (keysym: number) => keysym < 0x80;
  const property = fc.property(texts, fc.integer({ min: 1, max: 20 }), (text, capacity) => {
    const batches = splitIntoBatches(text, { has, capacity });
    expect(batches.flatMap(({ keysyms }) => keysyms.map(characterOf)).join('')).toBe(text);
    for (const { keysyms, missing } of batches) {
      expect(missing).toEqual([...new Set(keysyms.filter((keysym) => !has(keysym)))]);
      expect(missing.length).toBeLessThanOrEqual(capacity);
    }
  });
  fc.assert(property, { seed: 7 });
});

test('passages hold the whole text, with few rests, and one before a Return that may submit it', () => {
  const texts = fc.string({
    unit: fc.constantFrom('a', '𠀀', '\n', '\t', '\r'),
    maxLength: 500,
    size: 'max',
  });
  const property = fc.property(texts, (text) => {
    const passages = splitIntoPassages(text);
    const plain = text.replace(/\r\n?/g, '\n');
    expect(passages.map(({ text }) => text).join('')).toBe(plain);
    expect(passages.length).toBeLessThanOrEqual(plain.length > 300 ? 2 : 5);
    if (plain.length > 300 && !plain.endsWith('\n')) expect(passages).toHaveLength(1);
    else expect(passages.findLast(({ text }) => text.includes('\n'))?.text.lastIndexOf('\n') ?? 0).toBe(0);
  });
  fc.assert(property, { seed: 7 });
  expect(splitIntoPassages('a\n\x07')).toHaveLength(1);
});

test('among figures, the screen rests before a key comes again', () => {
  const cut = (text: string) => splitIntoPassages(text).map(({ text }) => text);
  expect(cut('48271*6907\n')).toEqual(['48271*690', '7', '\n']);
  expect(cut('100')).toEqual(['10', '0']);
  expect(cut('Room 100')).toEqual(['Room 100']);
});

test('lending keys leaves the whole keyboard description as it was', async () => {
  const display = await startDisplay({ wm: false });
  onTestFinished(display.stop);
  const x = await connectDisplay(display.address);
  onTestFinished(() => x.close());
  const keyboard = await openKeyboard(x);
  const describe = () => display.run('xkbcomp', display.display, '-');
  for (const layout of ['de neo', 'ara,ru,us', 'fr,us -option grp:ralt_toggle']) {
    await display.run('setxkbmap', ...layout.split(' '));
    const keymap = await Keymap.read(keyboard);
    const before = await describe();
    if (!keymap.has(keysymOf('c'))) await keymap.lendForChord([keysymOf('c')]);
    await keymap.lend(Array.from({ length: keymap.capacity }, (_, index) => keysymOf('電') + index));
    expect(await describe()).not.toBe(before);
    await restoreKeymap(keyboard);
    expect(await describe()).toBe(before);
  }
});
