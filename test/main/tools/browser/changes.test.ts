import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesBetween, followRefs, pageStart } from '../../../../src/main/tools/browser/changes.ts';

const rows = (names: string[], first = 1) =>
  names.map((name, n) => `${name} | [e${first + n} button "Delete"]`);

test('tells new and altered lines, and those that have gone', () => {
  const before = ['# Cart', 'Tea', 'Jam', 'Total', '12', '[e1 field "Code"]'];
  const after = ['# Cart', 'Tea', 'Total', '9', '[e1 field "Code" invalid]', 'That code has run out.'];
  expect(changesBetween(before, after)).toBe(
    '+ 9\n+ [e1 field "Code" invalid]\n+ That code has run out.\n- Jam\n- 12',
  );
  expect(changesBetween(['Total', '12'], ['Total', '9'])).toBe('+ 9 (under “Total”)');
  expect(changesBetween(rows(['Tea']), rows(['Tea'], 7))).toBe('');
});

test('a long list leaves room for the message under it, and says where to read on', () => {
  const list = Array.from({ length: 400 }, (_, n) => `Result number ${n}`);
  const after = ['Search', ...list, 'Foot', 'Only the first 400 are shown'];
  const told = changesBetween(['Search', 'Foot'], after);
  expect(told.length).toBeLessThan(3200);
  expect(told).toMatch(/\n\+ Only the first 400 are shown$/);
  const [, last, offset] = /number (\d+)\n\[More has changed: read from offset (\d+)/.exec(told)!;
  expect(after.join('\n').slice(Number(offset))).toMatch(new RegExp(`^Result number ${Number(last) + 1}\n`));
});

test('of a long line only what differs is told', () => {
  const bar = (state: string) => [
    Array.from({ length: 30 }, (_, n) => `[e${n} toggle "Tool ${n}"${n === 20 ? state : ''}]`).join(' '),
  ];
  const told = changesBetween(bar(''), bar(' checked'));
  expect(told).toContain('[e20 toggle "Tool 20" checked]');
  expect(told).not.toMatch(/Tool (10|29)"/);
});

test('links that the last page had too come without their addresses', () => {
  const page = (id: string) => [
    `[e1 link "Edit" /?id=${id}] [e2 link "Help" https://a.example/ selected]`,
    `[e3 link "${id}" /${id}]`,
  ];
  expect(pageStart(page('b'), page('a'))).toBe(
    '[e1 link "Edit"] [e2 link "Help" selected]\n[e3 link "b" /b]',
  );
});

test('a long page starts after the menus that the last one had', () => {
  const menu = Array.from({ length: 200 }, (_, n) => `[e${n} link "Department ${n}"]`);
  expect(pageStart([...menu, 'Second'], [...menu, 'First'])).toMatch(
    /^\[It begins as the last page did.*\nSecond$/,
  );
  expect(pageStart([...menu, 'First'])).toMatch(/^\[e0 link.*More follows/s);
});

test('a ref follows its row, and never passes to another', () => {
  const names = fc.uniqueArray(fc.constantFrom(...'abcdefgh'), { minLength: 1 });
  fc.assert(
    fc.property(names, names, fc.constantFrom(1, 50), fc.boolean(), (old, now, first, ownLines) => {
      const page = (all: string[], from: number) =>
        rows(all, from).flatMap((row) => (ownLines ? row.split(' | ') : row));
      const { successors, shifted } = followRefs(page(old, 1), page(now, first));
      for (const [ref, next] of successors) expect(now[next - first]).toBe(old[ref - 1]);
      if (ownLines || first !== 1) return;
      for (const [index, name] of old.entries())
        if (now.includes(name) && now[index] && now[index] !== name) expect(shifted).toContain(index + 1);
    }),
    { seed: 3, numRuns: 300 },
  );
});
