import { basename } from 'node:path';
import type { DocumentPreview } from '../../../shared/documents.ts';
import type { Core } from '../../core.ts';
import { drawPages, readDocument } from '../../documents/documents.ts';
import { containerOf } from '../../documents/formats.ts';
import { MAX_DOCUMENT_BYTES } from '../../documents/limits.ts';
import { localFiles } from '../../files/local.ts';
import { resolveWorkFile } from '../../files/work/work-folder.ts';

const LONG_EDGE = 1600;

export async function previewDocument(
  { paths, store, secrets }: Pick<Core, 'paths' | 'store' | 'secrets'>,
  { session, path, number }: { session: string; path: string; number: number },
  signal: AbortSignal,
): Promise<DocumentPreview> {
  const real = await resolveWorkFile(paths, session, path);
  const file = { bytes: await localFiles().read(real, MAX_DOCUMENT_BYTES, signal), name: basename(path) };
  const reading = { secrets: await secrets.load(), signal };
  const [{ kind, count, parts }, [page]] = await Promise.all([
    readDocument(file, { range: [number, number], maxLength: 0 }, reading),
    containerOf(file) === 'pdf' ? drawPages(file, { pages: [number], longEdge: LONG_EDGE }, reading) : [],
  ]);
  const { title = '', text = '' } = parts[0] ?? {};
  const picture =
    page &&
    (await store.putPicture(session, {
      bytes: page.png,
      mediaType: 'image/png',
      width: page.width,
      height: page.height,
    }));
  return { count, title, text, isSheet: kind === 'spreadsheet', picture };
}
