export const MAX_DOCUMENT_BYTES = 100 * 2 ** 20;
/** Of the XML that is read from one office file. */
export const MAX_UNPACKED_BYTES = 200 * 2 ** 20;
export const MAX_PAGES = 10_000;
/** Of a workbook, with the gaps between them. */
export const MAX_CELLS = 2_000_000;
export const MAX_SECONDS = 60;
export const MAX_MEMORY_MB = 1024;
