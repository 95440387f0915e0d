import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { init } from '@embedpdf/pdfium';

/** Chromium's PDF engine as WebAssembly, which reaches no file and no network. The process ends after one file, so little is freed. */
export const pdfium = await init({
  wasmBinary: readFileSync(createRequire(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm')),
});

const runtime = pdfium.pdfium as typeof pdfium.pdfium & { HEAPU8: Uint8Array<ArrayBuffer> };
export const { malloc, free } = runtime.wasmExports;

/** Valid only until the next call, which may move the memory. */
export const memoryAt = (pointer: number, length: number): Buffer =>
  Buffer.from(runtime.HEAPU8.buffer, pointer, length);

const ARRAYS = { int: Int32Array, float: Float32Array, double: Float64Array };
const SCRATCH_BYTES = 64;
const scratch = malloc(SCRATCH_BYTES);

/** The numbers that a function writes to a pointer. */
export function numbersFrom(
  type: keyof typeof ARRAYS,
  count: number,
  write: (pointer: number) => unknown,
): number[] {
  memoryAt(scratch, SCRATCH_BYTES).fill(0);
  write(scratch);
  return [...new ARRAYS[type](runtime.HEAPU8.buffer, scratch, count)];
}

/** The text of a function that gives the length when it is called with no buffer. */
export function textFrom(write: (pointer: number, length: number) => number): string {
  const length = write(0, 0);
  if (length <= 2) return '';
  const pointer = malloc(length);
  write(pointer, length);
  const text = memoryAt(pointer, length - 2).toString('utf16le');
  free(pointer);
  return text;
}
