import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  estimateTokens,
  openingFor,
  rank,
  searchResult,
  TOKEN_BUDGET,
} from '../../../../src/main/tools/memory/recall.ts';
import type { Memory } from '../../../../src/shared/library.ts';

const memory = (content: string, rest: Partial<Memory> = {}): Memory => ({
  id: content,
  content,
  type: 'fact',
  importance: 0.5,
  session: 's',
  createdAt: 0,
  accepted: true,
  edited: false,
  ...rest,
});

const MATCHES = [
  ['Invoices are kept in ~/Accounts/2026.', 'Find my latest invoice'],
  ['Printing double-sided jams the LaserJet.', 'please print this'],
  ['The wiki logs you out after scanning a QR code.', 'Scan these receipts'],
  ['Copies of the contract go to Legal.', 'Make a copy for me'],
  ['Le café Mozart ferme le lundi.', 'Réserve une table au CAFE'],
  ['发票保存在财务文件夹里。', '请帮我找一下上个月的发票'],
  ['用户的猫名叫小白。', '我的猫叫什么'],
  ['每周五下午提交周报。', '写这周的周报'],
  ['請求書は経理フォルダに保存する。', '先月の請求書を探してください'],
  ['プリンターは二階にあります。', 'ﾌﾟﾘﾝﾀｰの設定を開いて'],
  ['تُحفظ الفاتورة في مجلد المحاسبة', 'ابحث عن فاتورتي الأخيرة'],
  ['أرسل البريد إلى أحمد يوم الخميس', 'اتصل بالمدير واحمد'],
  ['الاجتماعات تعقد صباحاً', 'حدد موعداً للاجتماع'],
  ['보고서는 공유 폴더에 있습니다', '보고서를 찾아줘'],
  ['Отчёты лежат на общем диске', 'Найди отчет'],
  ['เอกสารอยู่ในลิ้นชัก', 'ค้นหาเอกสาร'],
] as const;
const ALL = MATCHES.map(([content]) => memory(content));

test.each(MATCHES)('“%s” is the best match for “%s”', (content, task) => {
  expect(rank(ALL, task)[0]?.content).toBe(content);
});

test.each([
  'What is the time in the south of Spain?',
  '请帮我打开一个浏览器',
  'ブラウザを開いてください',
  'ما هو الطقس في لندن',
  '',
  '(.*) \\ [',
])('nothing opens the unrelated task “%s”', (task) => {
  expect(openingFor(ALL, task)).toBeUndefined();
});

test('a rare word outweighs a common one, and importance breaks a tie', () => {
  const memories = [
    memory('report alpha', { importance: 0.1 }),
    memory('report beta', { importance: 0.9 }),
    memory('report gamma'),
    memory('payroll delta'),
  ];
  expect(rank(memories, 'payroll report').map(({ content }) => content)).toEqual([
    'payroll delta',
    'report beta',
    'report gamma',
    'report alpha',
  ]);
});

test('preferences open every task, without crowding out what matches it', () => {
  const preferences = Array.from({ length: 200 }, (_, index) =>
    memory(`Likes shade number ${index} for headings.`, { type: 'preference', importance: index / 200 }),
  );
  const opening = openingFor([...preferences, ...ALL], 'Find my invoice')!;
  expect(opening).toContain('Invoices are kept');
  expect(opening).toContain('number 199 ');
  expect(opening).not.toContain('number 0 ');
  expect(opening).not.toContain('LaserJet');
});

test('a search also finds part of a word, and says when there is more', () => {
  expect(searchResult(ALL, 'laser')).toContain('LaserJet');
  for (const query of ['"laser"', '“laser”?', 'laser,'])
    expect(searchResult(ALL, query)).toContain('LaserJet');
  expect(searchResult(ALL, 'zebra')).toBe('No memory matches.');
  const many = Array.from({ length: 300 }, (_, index) => memory(`Invoice ${index} is paid in full.`));
  expect(searchResult(many, 'invoice')).toMatch(/\n\d+ more match less well\.$/);
});

test('an opening never passes the budget', () => {
  const one = fc.record({
    text: fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' }),
    type: fc.constantFrom('preference' as const, 'fact' as const),
  });
  fc.assert(
    fc.property(
      fc.array(one, { maxLength: 30, size: 'max' }),
      fc.string({ unit: 'binary' }),
      (given, task) => {
        const memories = given.map(({ text, type }) => memory(`invoice ${text}`, { type }));
        expect(estimateTokens(openingFor(memories, `invoice ${task}`) ?? '')).toBeLessThanOrEqual(
          TOKEN_BUDGET,
        );
      },
    ),
    { seed: 5, numRuns: 30 },
  );
});
