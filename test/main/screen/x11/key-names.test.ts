import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseChord } from '../../../../src/main/screen/x11/key-names.ts';
import { Failure } from '../../../../src/shared/problem.ts';

test.each([
  ['enter', 'Return'],
  ['ESC', 'Escape'],
  ['Page Down', 'Page_Down'],
  ['Next', 'Page_Down'],
  ['ArrowDown', 'Down'],
  ['f2', 'F2'],
  ['CTRL+A', 'ctrl a'],
  ['G', 'shift g'],
  ['shift + Control_R + T', 'ctrl shift t'],
  ['cmd+a', 'super a'],
  ['ctrl++', 'ctrl plus'],
  ['+', 'plus'],
  ['ctrl+-', 'ctrl minus'],
  ['ctrl-c', 'ctrl c'],
  ['ctrl+/', 'ctrl slash'],
  ['ctrl+É', 'ctrl eacute'],
  ['ISO_Left_Tab', 'shift Tab'],
])('%s is %s', (text, chord) => {
  expect(parseChord(text).join(' ')).toBe(chord);
});

test.each(['38', 'ctrl+', 'ctrl+a ctrl+c', 'hello', 'U000D', 'constructor'])('%s is refused', (text) => {
  expect(() => parseChord(text)).toThrow(Failure);
});

test('any text is refused, or gives a chord that reads back as itself', () => {
  const part = fc.oneof(
    fc.constantFrom('ctrl', 'Shift', '+', 'tab'),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  const property = fc.property(fc.array(part, { maxLength: 3 }), (parts) => {
    let chord: string[];
    try {
      chord = parseChord(parts.join('+'));
    } catch (error) {
      return void expect(error).toBeInstanceOf(Failure);
    }
    expect(parseChord(chord.join('+'))).toEqual(chord);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
