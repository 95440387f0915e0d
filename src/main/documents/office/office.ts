import { Failure } from '../../../shared/problem.ts';
import { damaged, encrypted, otherFormat } from '../faults.ts';
import { containerOf } from '../formats.ts';
import type { DocumentFile, DocumentText, Sheet, TextRequest } from '../model.ts';
import { select } from '../selection.ts';
import { openArchive } from './archive.ts';
import type { Content } from './content.ts';
import { readDocx } from './docx.ts';
import { ODF_MANIFEST, readOdf } from './odf.ts';
import { partsOf } from './parts.ts';
import { readPptx } from './pptx.ts';
import { readXlsx } from './xlsx.ts';

async function contentOf(file: DocumentFile): Promise<Content> {
  const { bytes, name } = file;
  const container = containerOf(file);
  if (container === 'compound') {
    if (Buffer.from(bytes).includes('EncryptedPackage', 0, 'utf16le')) throw encrypted(name);
    throw otherFormat(name, 'in the format of Office 2003 and earlier');
  }
  if (container !== 'zip') throw damaged(name);
  const archive = await openArchive(file);
  if (archive.has(ODF_MANIFEST) || archive.has('content.xml')) return readOdf(archive);
  const path = (await archive.relations('')).find(({ type }) => type === 'officeDocument')?.target;
  if (!path) throw otherFormat(name, 'an archive that holds no document');
  if (path.endsWith('.bin')) throw otherFormat(name, 'a binary workbook');
  const main = await archive.xml(path);
  if (main.name === 'document') return readDocx(archive, path, main);
  if (main.name === 'workbook') return readXlsx(archive, path, main);
  if (main.name === 'presentation') return readPptx(archive, path, main);
  throw otherFormat(name, 'another kind of Office file');
}

export async function officeText(file: DocumentFile, request: TextRequest): Promise<DocumentText> {
  const content = await contentOf(file);
  const { unit, all, contents } = partsOf(content);
  const extent = { unit, count: all.length };
  const parts = await select(file.name, extent, request, (number) => all[number - 1]);
  return { kind: content.kind, ...extent, parts, contents };
}

export async function officeSheets(file: DocumentFile): Promise<Sheet[]> {
  const content = await contentOf(file);
  if (content.kind === 'spreadsheet') return content.sheets;
  throw new Failure(`${file.name} is a ${content.kind}, not a spreadsheet.`, 'Give an XLSX or ODS file.');
}
