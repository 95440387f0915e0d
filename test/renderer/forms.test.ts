import { expect, test } from 'vitest';
import { runDefaults } from '../../src/renderer/routines/run-defaults.ts';
import { finishDraft } from '../../src/renderer/task-form/task-draft.ts';
import { readNumber } from '../../src/renderer/widgets/parse.ts';
import { DEFAULT_SETTINGS } from '../../src/shared/tasks/settings.ts';

test.each([
  ['500', 500],
  [' $2.50 ', 2.5],
  ['2,5', 2.5],
  ['0,125', 0.125],
  ['1,000', 1000],
  ['1,000,000', 1_000_000],
  ['１２', 12],
  ['٢٫٥', 2.5],
  ['۴۲', 42],
  ['', Number.NaN],
  ['-1', Number.NaN],
  ['1e3', Number.NaN],
  ['1,2,3', Number.NaN],
])('%j reads as %d', (text, number) => expect(readNumber(text)).toBe(number));

const draft = (text: string, desktop: any) => ({ text, options: { ...DEFAULT_SETTINGS, desktop } });
const listing = (...domains: string[]) => ({
  type: 'private',
  sandbox: true,
  network: { mode: 'domains', domains },
});

test('domains are taken as people paste them', () => {
  const { options } = finishDraft(
    draft('Go', listing('https://Example.com/a?b, wikipedia.org', '', 'example.com')),
  );
  expect(options.desktop).toMatchObject(listing('example.com', 'wikipedia.org'));
});

test('an unfinished task is refused with what is missing', () => {
  expect(() => finishDraft(draft(' \n', DEFAULT_SETTINGS.desktop))).toThrow('The task is empty.');
  expect(() => finishDraft(draft('Go', { type: 'display', display: '' }))).toThrow('No display is chosen.');
  expect(() => finishDraft(draft('Go', listing(' ')))).toThrow('No domain is listed.');
  expect(() => finishDraft(draft('x'.repeat(100_001), DEFAULT_SETTINGS.desktop))).toThrow(
    'put the rest in a file',
  );
});

test('a network limit is not dropped with the sandbox', () => {
  const desktop = { type: 'private', sandbox: false, network: { mode: 'off' } };
  expect(() => finishDraft(draft('Go', desktop))).toThrow('Only the sandbox can limit the network.');
});

test('a routine starts from the stricter of the settings and its last choices', () => {
  const strict = {
    approval: { mode: 'every', kinds: { shell: 'block', files: 'ask' } },
    maxSteps: 9,
    maxCost: 1,
  };
  const loose = { approval: { mode: 'never', kinds: { shell: 'ask' } }, maxSteps: 900, maxCost: 50 };
  for (const [usual, last] of [
    [strict, loose],
    [loose, strict],
  ] as any) {
    const desktop = listing('example.com');
    expect(runDefaults({ ...DEFAULT_SETTINGS, ...usual }, { ...last, desktop })).toEqual({
      ...DEFAULT_SETTINGS,
      ...strict,
      desktop,
    });
  }
});
