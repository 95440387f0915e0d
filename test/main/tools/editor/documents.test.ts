import { realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { Transformer } from '@napi-rs/image';
import { expect, test } from 'vitest';
import { pdfOf, savedFile, scanOf, textAt } from '../../../support/documents.ts';
import { tempFolder } from '../../../support/temp.ts';
import { open } from './support.ts';

async function viewer(name: string, bytes: Uint8Array | string) {
  const { editor, workFolder } = await open(undefined, { secrets: { CODE: 'plum-orchard-7741' } });
  writeFileSync(`${workFolder}/${name}`, bytes);
  return (view_range?: number[]) => editor('view', { path: name, view_range });
}

test('a document is read by a relative path, with secrets hidden', async () => {
  const { text } = await (await viewer('letter.docx', savedFile('letter.docx').bytes))();
  expect(text).toContain('The code is {{secret:CODE}}.');
  expect(text).toContain('--- Part 2 ---\nThe second page');
});

test('a relative path is judged by where it really leads', async () => {
  const { editor, workFolder } = await open();
  const outside = realpathSync(tempFolder());
  writeFileSync(`${outside}/a.txt`, 'there');
  symlinkSync(outside, `${workFolder}/link`);
  for (const path of ['link/a.txt', `./${'../'.repeat(9)}${outside}/a.txt`])
    expect((await editor('view', { path })).description.effect).toMatchObject({
      realPath: `${outside}/a.txt`,
    });
});

test('a scan comes as a picture, and so does a single page that is asked for', async () => {
  const jpeg = await Transformer.fromRgbaPixels(Buffer.alloc(16 * 16 * 4, 128), 16, 16).jpeg();
  const view = await viewer('mixed.pdf', pdfOf([textAt(50, 700, 'Typed'), scanOf(jpeg, 16, 16), '']));
  const { content } = await view();
  expect(content).toEqual([
    '[A PDF of 3 pages.]\n--- Page 1 ---\nTyped\n--- Page 2 ---\n[No text, only this picture.]',
    expect.objectContaining({ mediaType: 'image/png' }),
    '--- Page 3 ---\n[Empty.]',
  ]);
  const pixels = await new Transformer((content[1] as { bytes: Uint8Array }).bytes).rawPixels();
  expect(pixels[40_000]).toBeCloseTo(128, -1);
  expect((await view([1, 1])).content.map((part) => typeof part)).toEqual(['string', 'object']);
  await expect(view([4, -1])).rejects.toThrow('has 3 pages, so there is no page 4');
});

test('a long document says where to read on', async () => {
  const page = Array.from({ length: 50 }, (_, line) => textAt(20, 800 - 14 * line, 'word '.repeat(18))).join(
    '',
  );
  const { text } = await (await viewer('long.pdf', pdfOf(Array(6).fill(page))))([2, -1]);
  expect(text.match(/--- Page \d/g)).toEqual(['--- Page 2', '--- Page 3', '--- Page 4']);
  expect(text).toMatch(/view_range reads on from 5\.$/);
});

test('a page of text with a document’s name is text, and an empty download is damaged', async () => {
  expect((await (await viewer('bill.pdf', '<h1>Sign in</h1>'))()).text).toContain('1\t<h1>Sign in</h1>');
  await expect((await viewer('bill.pdf', ''))()).rejects.toThrow('bill.pdf is damaged or incomplete');
});
