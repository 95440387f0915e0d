import { expect, test } from 'vitest';
import { chordOf, clipboardUse } from '../../src/renderer/desktops/keys.ts';

function press(key: string, modifiers = '', code = '') {
  const has = (name: string) => modifiers.includes(name);
  const held = { ctrlKey: has('ctrl'), altKey: has('alt'), shiftKey: has('shift'), metaKey: has('super') };
  return chordOf({ key, code, ...held, isComposing: has('ime'), getModifierState: () => has('gr') });
}

test.each([
  ['a', ''],
  ['É', 'shift'],
  ['@', 'ctrl alt gr'],
  ['Dead', ''],
  ['Enter', 'ime'],
  ['Control', 'ctrl'],
])('%s with “%s” is left to the person’s own layout', (key, modifiers) => {
  expect(press(key, modifiers)).toBeUndefined();
});

test.each([
  ['Tab', 'shift', '', 'shift+Tab'],
  ['F6', '', '', 'F6'],
  ['T', 'ctrl shift', 'KeyT', 'ctrl+shift+U0074'],
  ['+', 'ctrl shift', 'Equal', 'ctrl+U002B'],
  ['z', 'ctrl', 'KeyY', 'ctrl+U007A'],
  ['с', 'ctrl', 'KeyC', 'ctrl+U0063'],
])('%s with “%s” is a chord', (key, modifiers, code, chord) => {
  const { held, key: name } = press(key, modifiers, code)!;
  expect([...held, name].join('+')).toBe(chord);
});

test('copying and pasting are known under any layout', () => {
  const chords = [
    press('м', 'ctrl', 'KeyV'),
    press('Insert', 'shift'),
    press('x', 'ctrl'),
    press('v', 'alt'),
  ];
  expect(chords.map((chord) => clipboardUse(chord!))).toEqual(['paste', 'paste', 'copy', undefined]);
});
