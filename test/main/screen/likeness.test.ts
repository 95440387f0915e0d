import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Transformer } from '@napi-rs/image';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { crop, type Frame } from '../../../src/main/screen/capture/frame.ts';
import { looksDifferent } from '../../../src/main/screen/capture/visible-difference.ts';
import { which } from '../../../src/main/util/which.ts';
import { chromiumFlags } from '../../support/browsers.ts';
import { startDisplay, type TestDisplay } from '../../support/display.ts';
import { type Site, startSite } from '../../support/site.ts';

const FAMILIES = [
  ...['DejaVu Sans', 'DejaVu Sans Mono', 'Noto Sans', 'Noto Serif'],
  ...['Roboto', 'Roboto Condensed', 'Liberation Sans', 'Liberation Serif'],
];
const FONTS = FAMILIES.flatMap((family) =>
  ['10px', '11px', '12px', '13.33px', '14px', 'bold 12px', '16px', 'bold 18px', '24px'].map(
    (size) => `${size} '${family}'`,
  ),
);
const DIGITS = [...'0123456789'];
const COLOURS = {
  plain: '',
  grey: 'color: #767676',
  lit: 'background: #036; color: #fff; text-decoration: underline',
};
const HIGHLIGHTS = {
  tint: 'background: #d8d8d8; border-radius: 8px',
  red: 'color: #d00',
  faded: 'opacity: 0.7',
  filled: 'background: #0a58ca; color: #fff; border-radius: 6px',
  gradient: 'background: linear-gradient(#fff, #ccc)',
  underline: 'text-decoration: underline',
  ring: 'outline: auto; outline-offset: -1px',
  'round ring': 'outline: 2px solid #05c; outline-offset: -1px; border-radius: 8px',
  'dotted ring': 'outline: 1px dotted; outline-offset: -1px',
};
const CELLS = new Map<string, { style?: string; text: string }>([
  ...Object.entries(COLOURS).flatMap(([name, style]) =>
    DIGITS.map((digit) => [`${name} ${digit}`, { style, text: `y $${digit}0` }] as const),
  ),
  ...Object.entries(HIGHLIGHTS).map(([name, style]) => [name, { style, text: 'y $30' }] as const),
  ['caret', { text: 'y $3<span class=caret>0</span>' }],
  ['no caret', { text: 'y $3<span>0</span>' }],
  ['point', { text: 'y $30.' }],
  ['words', { text: 'Delete' }],
  ['empty', { text: '' }],
]);
const CELL = { width: 104, height: 44 };
const SHEET = { width: CELLS.size * CELL.width, height: FONTS.length * CELL.height };
const PAGE = `<style>
body { margin: 0; background: #efefef; display: grid; grid: auto-flow 44px / repeat(${CELLS.size}, 104px) }
div { margin: 2px; padding-left: 6.4px; white-space: pre; line-height: 40px !important }
span { position: relative }
.caret::before { content: ''; position: absolute; inset: 0 auto 0 0; width: 1px; background: #000 }
</style>${FONTS.flatMap((font) =>
  [...CELLS.values()].map(({ style = '', text }) => `<div style="font: ${font}; ${style}">${text}</div>`),
).join('')}`;

let display: TestDisplay;
let site: Site;
beforeAll(async () => {
  [display, site] = await Promise.all([startDisplay({ wm: false }), startSite({ '/': PAGE })]);
});
afterAll(() => Promise.all([display?.stop(), site?.stop()]));

/** Every cell in every font, as Chromium draws it under these fontconfig settings. */
async function drawSheet(settings: Record<string, string>): Promise<Frame> {
  const edits = Object.entries(settings).map(
    ([name, value]) =>
      `<edit name="${name}">${/true|false/.test(value) ? `<bool>${value}</bool>` : `<const>${value}</const>`}</edit>`,
  );
  const config = join(display.home, 'fonts.conf');
  writeFileSync(
    config,
    `<fontconfig><include>/etc/fonts/fonts.conf</include><match>${edits.join('')}</match><match target="font">${edits.join('')}</match></fontconfig>`,
  );
  const browser = await chromium.launch({
    executablePath: which('google-chrome', 'chromium', 'chromium-browser'),
    headless: false,
    args: chromiumFlags(site).slice(1),
    env: { ...display.env, FONTCONFIG_FILE: config },
  });
  try {
    const page = await browser.newPage({ viewport: SHEET });
    await page.goto(site.url());
    const png = await page.screenshot();
    const bytes = await new Transformer(png).rawPixels();
    const pixels = new Uint32Array(SHEET.width * SHEET.height);
    const step = bytes.length / pixels.length;
    for (let index = 0; index < pixels.length; index++) {
      const at = index * step;
      pixels[index] = bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16);
    }
    return { area: { x: 0, y: 0, ...SHEET }, pixels };
  } finally {
    await browser.close();
  }
}

describe.each<Record<string, string>>([
  { hintstyle: 'hintnone', rgba: 'none' },
  { hintstyle: 'hintslight', rgba: 'rgb' },
  { hintstyle: 'hintfull', rgba: 'none' },
  { hintstyle: 'hintfull', antialias: 'false' },
])('with %o', (settings) => {
  let sheet: Frame;
  beforeAll(async () => {
    sheet = await drawSheet(settings);
  });

  /** The fonts and pairs of cells for which the answer is not the expected one. Fonts can take `turns` at the pairs. */
  function wrong(pairs: string[][], expected: boolean, turns = 1) {
    const names = [...CELLS.keys()];
    return FONTS.flatMap((font, row) => {
      const cell = (name: string) =>
        crop(sheet, { x: names.indexOf(name) * CELL.width, y: row * CELL.height, ...CELL });
      return pairs
        .filter((_, index) => (row + index) % turns === 0)
        .filter(([before, after]) => looksDifferent(cell(before!), cell(after!)) !== expected)
        .map((pair) => `${font}: ${pair.join(' to ')}`);
    });
  }
  const digitPairs = (before: string, after: string) =>
    DIGITS.flatMap((a) => DIGITS.filter((b) => a < b).map((b) => [`${before} ${a}`, `${after} ${b}`]));

  test('any other digit is a change, in any colours and under a highlight', () => {
    const pairs = Object.keys(COLOURS).flatMap((name) => digitPairs(name, name));
    expect(wrong([...pairs, ...digitPairs('plain', 'lit')], true, 13)).toEqual([]);
    expect(
      wrong(
        ['38', '56', '68', '08'].map(([a, b]) => [`plain ${a}`, `plain ${b}`]),
        true,
      ),
    ).toEqual([]);
  });

  test('so are a decimal point, other words, and words that come or go', () => {
    const pairs = ['point', 'words', 'empty'].map((name) => ['plain 3', name]);
    expect(wrong([...pairs, ['empty', 'words'], ['caret', 'plain 8']], true)).toEqual([]);
  });

  test('a highlight, a focus ring or a caret is none, coming or going', () => {
    const pairs = [...Object.keys(HIGHLIGHTS), 'grey 3', 'lit 3'].flatMap((name) => [
      ['plain 3', name],
      [name, 'plain 3'],
    ]);
    expect(wrong([...pairs, ['no caret', 'caret'], ['caret', 'no caret']], false, 3)).toEqual([]);
  });
});
