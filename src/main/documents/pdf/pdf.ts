import { beyond, damaged, encrypted } from '../faults.ts';
import { MAX_PAGES } from '../limits.ts';
import type { DocumentFile, DocumentText, FindSecrets, PagePicture, TextRequest } from '../model.ts';
import { checkNumber, select } from '../selection.ts';
import { glyphsOf } from './glyphs.ts';
import { layOut } from './layout.ts';
import { malloc, memoryAt, numbersFrom, pdfium } from './pdfium.ts';

const [NEEDS_PASSWORD, UNKNOWN_ENCRYPTION] = [4, 5];
const IMAGE_OBJECT = 3;

function open({ bytes, name }: DocumentFile) {
  pdfium.PDFiumExt_Init();
  const pointer = malloc(bytes.length);
  memoryAt(pointer, bytes.length).set(bytes);
  const document = pdfium.FPDF_LoadMemDocument(pointer, bytes.length, '');
  if (!document) {
    const locked = [NEEDS_PASSWORD, UNKNOWN_ENCRYPTION].includes(pdfium.FPDF_GetLastError());
    throw locked ? encrypted(name) : damaged(name);
  }
  const count = pdfium.FPDF_GetPageCount(document);
  if (count < 1) throw damaged(name);
  if (count > MAX_PAGES) throw beyond(name, `${MAX_PAGES} pages`);
  const form = pdfium.PDFiumExt_InitFormFillEnvironment(document, pdfium.PDFiumExt_OpenFormFillInfo());
  const extent = { unit: 'page', count } as const;

  async function onPage<T>(number: number, use: (page: number) => Promise<T>): Promise<T> {
    checkNumber(name, extent, number);
    const page = pdfium.FPDF_LoadPage(document, number - 1);
    if (!page) throw damaged(`Page ${number} of ${name}`);
    pdfium.FORM_OnAfterLoadPage(page, form);
    const result = await use(page);
    pdfium.FORM_OnBeforeClosePage(page, form);
    pdfium.FPDF_ClosePage(page);
    return result;
  }
  return { extent, form, onPage };
}

/** It shows something but has no text that can be read, or pictures cover half of it. */
function isScanned(page: number, text: string): boolean {
  const objects = Array.from({ length: pdfium.FPDFPage_CountObjects(page) }, (_, index) =>
    pdfium.FPDFPage_GetObject(page, index),
  );
  if (!/[\p{L}\p{N}]/u.test(text)) return objects.length > 0;
  const covered = objects
    .filter((object) => pdfium.FPDFPageObj_GetType(object) === IMAGE_OBJECT)
    .reduce((sum, object) => {
      const [left = 0, bottom = 0, right = 0, top = 0] = numbersFrom('float', 4, (at) =>
        pdfium.FPDFPageObj_GetBounds(object, at, at + 4, at + 8, at + 12),
      );
      return sum + (right - left) * (top - bottom);
    }, 0);
  return covered >= (pdfium.FPDF_GetPageWidthF(page) * pdfium.FPDF_GetPageHeightF(page)) / 2;
}

export async function pdfText(
  file: DocumentFile,
  request: TextRequest,
  findSecrets: FindSecrets,
): Promise<DocumentText> {
  const { extent, form, onPage } = open(file);
  const parts = await select(file.name, extent, request, (number) =>
    onPage(number, async (page) => {
      const text = layOut(await glyphsOf(page, form, findSecrets));
      return { title: `Page ${number}`, text, scanned: isScanned(page, text) };
    }),
  );
  return { kind: 'PDF', ...extent, parts, contents: [] };
}

export async function pdfPictures(
  file: DocumentFile,
  pages: number[],
  longEdge: number,
  findSecrets: FindSecrets,
): Promise<PagePicture[]> {
  const { draw } = await import('./drawing.ts');
  const { form, onPage } = open(file);
  const pictures: PagePicture[] = [];
  for (const number of pages) {
    await onPage(number, async (page) => {
      const glyphs = await glyphsOf(page, form, findSecrets);
      const covers = glyphs.flatMap(({ secret, box }) => (secret && box ? [box] : []));
      pictures.push(await draw(page, form, longEdge, covers));
    });
  }
  return pictures;
}
