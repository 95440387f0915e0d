import { readFileSync } from 'node:fs';
import { TextReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';

/** A file in test/fixtures/documents, which LibreOffice 7.4 saved. */
export const savedFile = (name: string) => ({
  name,
  bytes: readFileSync(new URL(`../fixtures/documents/${name}`, import.meta.url)),
});

export interface PdfPage {
  /** Operators, which may use the font `/F`. */
  content: string;
  /** More entries for the page's dictionary. */
  entries?: string;
}

/** ASCII text at a place, in points from the bottom left. */
export const textAt = (x: number, y: number, text: string, size = 12) =>
  `BT /F ${size} Tf ${x} ${y} Td (${text.replace(/[()\\]/g, '\\$&')}) Tj ET\n`;

/** A JPEG that fills an A4 page, as a scanner writes it. */
export const scanOf = (jpeg: Buffer, width: number, height: number) =>
  `q 595 0 0 842 0 0 cm BI /W ${width} /H ${height} /BPC 8 /CS /RGB /F [/AHx /DCT] ID ${jpeg.toString('hex')}> EI Q\n`;

export function pdfOf(pages: (string | PdfPage)[], catalogue = ''): Buffer {
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalogue} >>`,
    `<< /Type /Pages /Kids [${pages.map((_, index) => `${4 + 2 * index} 0 R`).join(' ')}] /Count ${pages.length} >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    ...pages.flatMap((page, index) => {
      const { content, entries = '' } = typeof page === 'string' ? { content: page } : page;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents ${5 + 2 * index} 0 R /Resources << /Font << /F 3 0 R >> >> ${entries} >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${`${file.length}`.padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer);
}

export async function zipOf(files: Record<string, string>): Promise<Uint8Array> {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [name, text] of Object.entries(files)) await writer.add(name, new TextReader(text));
  return writer.close();
}

export const relations = (targets: Record<string, string>) =>
  `<Relationships>${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="a/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;

/** A workbook of one sheet, from its rows' XML. A cell's `s` counts the `formats` from 1. */
export const xlsxOf = (rows: string, { formats = [] as (string | number)[], settings = '' } = {}) =>
  zipOf({
    '_rels/.rels': relations({ officeDocument: 'xl/workbook.xml' }),
    'xl/_rels/workbook.xml.rels': relations({ worksheet: '/xl/one.xml', styles: 'styles.xml' }),
    'xl/workbook.xml': `<x:workbook>${settings}<x:sheets><x:sheet name="One" r:id="worksheet"/></x:sheets></x:workbook>`,
    'xl/one.xml': `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
    'xl/styles.xml': `<styleSheet><numFmts>${formats.map((code, at) => `<numFmt numFmtId="${200 + at}" formatCode="${code}"/>`).join('')}</numFmts><cellXfs><xf/>${formats.map((code, at) => `<xf numFmtId="${typeof code === 'number' ? code : 200 + at}"/>`).join('')}</cellXfs></styleSheet>`,
  });
