import { Transformer } from '@napi-rs/image';
import type { PagePicture } from '../model.ts';
import type { Box } from './glyphs.ts';
import { memoryAt, numbersFrom, pdfium } from './pdfium.ts';

const WITH_ANNOTATIONS = 1;
const AS_RGBA = 16;
const [WHITE, BLACK] = [0xffffffff, 0xff000000];
const COVER_MARGIN = 2;

export async function draw(
  page: number,
  form: number,
  longEdge: number,
  covers: Box[],
): Promise<PagePicture> {
  const points = [pdfium.FPDF_GetPageWidthF(page), pdfium.FPDF_GetPageHeightF(page)];
  const [width = 1, height = 1] = points.map((side) =>
    Math.max(1, Math.round((side * longEdge) / Math.max(...points))),
  );
  const area = [0, 0, width, height, 0] as const;
  const bitmap = pdfium.FPDFBitmap_Create(width, height, 1);
  pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  pdfium.FPDF_RenderPageBitmap(bitmap, page, ...area, WITH_ANNOTATIONS | AS_RGBA);
  pdfium.FPDF_FFLDraw(form, bitmap, page, ...area, WITH_ANNOTATIONS | AS_RGBA);
  const pixelOf = (x: number, y: number): number[] =>
    numbersFrom('int', 2, (at) => pdfium.FPDF_PageToDevice(page, ...area, x, y, at, at + 4));
  for (const { left, top, right, bottom } of covers) {
    const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = [...pixelOf(left, top), ...pixelOf(right, bottom)];
    const [x, y] = [Math.min(x1, x2) - COVER_MARGIN, Math.min(y1, y2) - COVER_MARGIN];
    const [across, down] = [Math.abs(x2 - x1) + 2 * COVER_MARGIN, Math.abs(y2 - y1) + 2 * COVER_MARGIN];
    pdfium.FPDFBitmap_FillRect(bitmap, x, y, across, down, BLACK);
  }
  const pixels = Buffer.from(memoryAt(pdfium.FPDFBitmap_GetBuffer(bitmap), width * height * 4));
  pdfium.FPDFBitmap_Destroy(bitmap);
  return { png: await Transformer.fromRgbaPixels(pixels, width, height).png(), width, height };
}
