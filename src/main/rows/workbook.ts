import { TextReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { columnName } from '../documents/office/grid.ts';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
/** Excel calls a file with a longer cell damaged. */
const LONGEST_CELL = 32_767;

/** What XML cannot hold is written as `_xHHHH_`, and so is the start of a text that looks like that. */
function escaped(text: string): string {
  return text
    .slice(0, LONGEST_CELL)
    .toWellFormed()
    .replace(
      /_(?=x[\da-f]{4}_)|[^\P{Cc}\n\t]|[\ufffe\uffff]/giu,
      (sign) => `_x${sign.charCodeAt(0).toString(16).padStart(4, '0')}_`,
    )
    .replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function relations(targets: Record<string, string>): string {
  const all = Object.entries(targets).map(
    ([type, target]) => `<Relationship Id="${type}" Type="${RELATION}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${all.join('')}</Relationships>`;
}

function sheetOf(grid: string[][]): string {
  const widths = (grid[0] ?? []).map((_, index) => {
    const width = Math.min(60, 2 + Math.max(...grid.map((cells) => cells[index]?.length ?? 0)));
    return `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`;
  });
  const rows = grid.map((cells, row) => {
    const written = cells.map(
      (cell, column) =>
        cell &&
        `<c r="${columnName(column)}${row + 1}" s="1" t="inlineStr"><is><t xml:space="preserve">${escaped(cell)}</t></is></c>`,
    );
    return `<row r="${row + 1}">${written.join('')}</row>`;
  });
  return `<worksheet ${MAIN}><cols>${widths.join('')}</cols><sheetData>${rows.join('')}</sheetData></worksheet>`;
}

/** An XLSX file of one sheet. Each cell is text, and is formatted so that editing it leaves it text. */
export async function workbookOf(grid: string[][]): Promise<Uint8Array> {
  const typed = { workbook: 'sheet.main', sheet: 'worksheet', styles: 'styles' };
  const parts = {
    '[Content_Types].xml': [
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      ...Object.entries(typed).map(
        ([name, type]) => `<Override PartName="/xl/${name}.xml" ContentType="${TYPE}.${type}+xml"/>`,
      ),
      '</Types>',
    ].join(''),
    '_rels/.rels': relations({ officeDocument: 'xl/workbook.xml' }),
    'xl/_rels/workbook.xml.rels': relations({ worksheet: 'sheet.xml', styles: 'styles.xml' }),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATION}"><sheets><sheet name="Results" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
    'xl/styles.xml': [
      `<styleSheet ${MAIN}><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>`,
      '<fills><fill><patternFill patternType="none"/></fill></fills><borders><border/></borders>',
      '<cellStyleXfs><xf/></cellStyleXfs>',
      '<cellXfs><xf numFmtId="0"/><xf numFmtId="49" applyNumberFormat="1"/></cellXfs></styleSheet>',
    ].join(''),
    'xl/sheet.xml': sheetOf(grid),
  };
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, zip64: false });
  for (const [name, xml] of Object.entries(parts))
    await zip.add(name, new TextReader(`<?xml version="1.0" encoding="UTF-8"?>${xml}`));
  return zip.close();
}
