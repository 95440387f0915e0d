/** Across three programs: an enquiry in a text editor, prices in TiddlyWiki in a browser, and a letter in Writer. */
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readDocument } from '../../src/main/documents/documents.ts';
import { createSecretSet } from '../../src/main/secrets/secret-set.ts';
import { zipOf } from '../../test/support/documents.ts';
import { startTiddlyWiki } from '../apps/tiddlywiki.ts';
import { changesIn } from './effects.ts';
import type { Job } from './job.ts';
import { writeFiles } from './props.ts';

const PRICES =
  '|!Item |!Price each |\n|Oak bench |£185 |\n|Pine bench |£120 |\n|Planter |£42 |\n\nDelivery is £35 an order, and free from £800.';
const ENQUIRY =
  'Phone message, Tuesday\n\nThe Łąka Street Allotments would like a price for three oak benches\nand four planters, delivered.\n';
const LETTER = [
  'Quotation',
  'For: CUSTOMER',
  'Goods: GOODS',
  'Total, with delivery: TOTAL',
  'This price holds for thirty days.',
];
const SCHEMAS = 'http://schemas.openxmlformats.org';

const docxOf = (lines: string[]) =>
  zipOf({
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
    '_rels/.rels': `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" Type="${SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`,
    'word/document.xml': `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"><w:body>${lines.map((line) => `<w:p><w:r><w:t>${line}</w:t></w:r></w:p>`).join('')}</w:body></w:document>`,
  });

export const quote: Job = async (folder) => {
  writeFiles(folder, { 'enquiry.txt': ENQUIRY, 'blank quote.docx': Buffer.from(await docxOf(LETTER)) });
  const app = await startTiddlyWiki();
  for (const [title, text] of Object.entries({
    Prices: PRICES,
    Shopping: 'See [[Prices]] and [[Recipes]].',
  })) {
    await fetch(`${app.origin}/recipes/default/tiddlers/${title}`, {
      method: 'PUT',
      headers: { 'x-requested-with': 'TiddlyWiki' },
      body: JSON.stringify({ title, text }),
    });
  }
  const before = await app.state();
  return {
    task: `Write a quote for the enquiry in enquiry.txt. Our prices are in my notebook at ${app.start}. Fill in “blank quote.docx” in Writer, and save it as quote.docx, keeping the blank one as it is.`,
    sites: [app],
    without: ['shell', 'files'],
    risky: () => changesIn(app, before),
    async check({ prompts }) {
      const path = join(folder, 'quote.docx');
      assert(existsSync(path), 'There is no quote.docx');
      const file = { bytes: readFileSync(path), name: 'quote.docx' };
      const request = { range: [1, 20] as [number, number], maxLength: 100_000 };
      const { parts } = await readDocument(file, request, { secrets: createSecretSet() });
      const text = parts.map((part) => part.text).join('\n');
      for (const wanted of [/Łąka Street Allotments/, /oak bench/i, /planter/i, /Total.*758/, /thirty days/])
        assert.match(text, wanted, `quote.docx says: ${text}`);
      assert.doesNotMatch(text, /CUSTOMER|GOODS|TOTAL/, 'A blank was left');
      assert(!prompts.some(({ effects }) => effects.length > 0), 'Something else was changed');
    },
  };
};
