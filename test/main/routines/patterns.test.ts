import { expect, test } from 'vitest';
import { fitsName, matchesOf } from '../../../src/main/routines/patterns.ts';

const read = (pattern: string) =>
  ({
    type: 'read',
    id: '1',
    name: 'x',
    from: 'page',
    pattern: pattern.replace('#', '{{result:x}}'),
  }) as const;
const lookUp = (_kind: string, name: string) => ({ id: '12', odd: '.*' })[name];

test.each([
  ['Code: #', 'Done\nCode:   AB 7 \nBye', ['AB 7']],
  ['Code: #.', 'Code: A. Code: B.', ['A', 'B']],
  ['Total #.', 'Total 12.50.', ['12.50']],
  ['# items', '1,250 items', ['1,250']],
  ['Row {{value:id}} | #', 'Row 112 | no\nRow 12 | yes', ['yes']],
  ['{{value:id}} | #', '112 | no\n3.12 | no\n12 | yes', ['yes']],
  ['{{value:odd}} #', 'any thing\n.* this', ['this']],
  ['Order {{any}} is #', 'Order 5 of May is late', ['late']],
  ['Reference\n#', 'Reference\n\n R-9\nNext', ['R-9']],
  ['#', ' one\ntwo\n', ['one\ntwo']],
  ['Code: #', 'Code: ', []],
  ['番号#です', '受付番号42です', ['42']],
])('%j in %j finds %j', (pattern, text, found) => {
  expect(matchesOf(read(pattern), text, lookUp)).toEqual(found);
});

test('a download is known by its whole name, also with a number added', () => {
  const fits = (name: string) => fitsName(read('claim-#.pdf'), name, lookUp);
  expect(['claim-1.pdf', 'claim-1 (2).pdf', 'old-claim-1.pdf', 'claim-1.pdf.txt'].map(fits)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
