import type { Redactor } from '../secrets/redactor.ts';
import type { DocumentFile, DocumentText, PagePicture, Sheet, TextRequest } from './model.ts';
import { withReader } from './reader-process.ts';
import { findWrapped } from './wrapped-secrets.ts';

interface Reading {
  secrets: Pick<Redactor, 'find' | 'redactDeep'>;
  signal?: AbortSignal;
}

/** The text of a PDF or an office file, with secrets hidden. */
export async function readDocument(
  file: DocumentFile,
  request: TextRequest,
  { secrets, signal }: Reading,
): Promise<DocumentText> {
  const findSecrets = (text: string) => findWrapped(text, secrets);
  return secrets.redactDeep(
    await withReader(file, { findSecrets, signal }, (reader) => reader.text(file, request)),
  );
}

/** Pages of a PDF, in which the secrets in its text are covered. Those in a scan cannot be found. */
export function drawPages(
  file: DocumentFile,
  request: { pages: number[]; longEdge: number },
  { secrets, signal }: Reading,
): Promise<PagePicture[]> {
  const findSecrets = (text: string) => findWrapped(text, secrets);
  return withReader(file, { findSecrets, signal }, (reader) =>
    reader.pictures(file, request.pages, request.longEdge),
  );
}

/** The cells of an XLSX or ODS file as they are, secrets included. */
export function readSheets(file: DocumentFile, signal?: AbortSignal): Promise<Sheet[]> {
  return withReader(file, { findSecrets: () => [], signal }, (reader) => reader.sheets(file));
}
