import { hasDocumentName } from '../../shared/documents.ts';
import type { DocumentFile } from './model.ts';

/** Programs accept this much before a PDF's header. */
const PDF_LEAD = 1024;

/** `compound` is the container of the old Office formats, and of the new ones when they are encrypted. */
export function containerOf({ bytes, name }: DocumentFile): 'pdf' | 'zip' | 'compound' | undefined {
  const start = Buffer.from(bytes.subarray(0, PDF_LEAD)).toString('latin1');
  if (start.startsWith('PK\x03\x04')) return 'zip';
  if (start.startsWith('\xd0\xcf\x11\xe0')) return 'compound';
  return (/\.pdf$/i.test(name) ? /%PDF-/ : /^\s*%PDF-/).test(start) ? 'pdf' : undefined;
}

const hasWideMark = ([first, second]: Uint8Array): boolean => first === 0xff && second === 0xfe;

/** Whether to read a file as a document. One with such a name that holds plain text, as some exports do, is not. */
export function isDocument(file: DocumentFile): boolean {
  const container = containerOf(file);
  const named = hasDocumentName(file.name);
  if (container === 'zip') {
    const start = Buffer.from(file.bytes.subarray(0, 4096)).toString('latin1');
    return named || /vnd\.oasis\.opendocument|\[Content_Types\]\.xml|_rels\/\.rels/.test(start);
  }
  if (container === 'pdf') return true;
  // With a document's name and no header, what is not text is a damaged document.
  return named && (file.bytes.length === 0 || (file.bytes.includes(0) && !hasWideMark(file.bytes)));
}
