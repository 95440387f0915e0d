import { hasDocumentName } from '../../../shared/documents.ts';
import { Failure } from '../../../shared/problem.ts';
import { counted } from '../../../shared/text.ts';
import { isDocument } from '../../documents/formats.ts';
import { MAX_DOCUMENT_BYTES } from '../../documents/limits.ts';
import { fileFault, tooLarge } from '../../files/faults.ts';
import type { Files } from '../../files/files.ts';
import { lookOf, spelled } from '../../files/names.ts';
import type { ImageLimits } from '../../model/models.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';
import { CLIPPED, RESULT_LIMIT, sliceWhole } from '../shell/clip.ts';
import type { ActionResult } from '../tool.ts';
import { MAX_TEXT_BYTES } from './content.ts';
import { viewDocument } from './document.ts';
import { readText, type TextFile } from './encoding.ts';
import { imageType, MAX_IMAGE_BYTES, pictureOf } from './image.ts';
import { linesOf, uniformLineEnd } from './lines.ts';
import { masksNote, show } from './masks.ts';

const MAX_ENTRIES = 500;

export type Range = readonly [first: number, last: number];

/** Lines as `cat -n` prints them, up to a number of characters. */
export function numbered(lines: string[], [first, last]: Range, limit = RESULT_LIMIT): string {
  const shown: string[] = [];
  let left = limit;
  for (let number = first; number <= Math.min(last, lines.length); number++) {
    const line = `${String(number).padStart(6)}\t${lines[number - 1]}`;
    if (line.length <= left) {
      shown.push(line);
      left -= line.length + 1;
    } else if (number === first) {
      shown.push(`${sliceWhole(line, 0, left)}${CLIPPED} The shell can show the rest of this line.`);
      left = 0;
    } else {
      shown.push(
        `${CLIPPED} The file has ${counted(lines.length, 'line')}; view_range reads on from ${number}.`,
      );
      break;
    }
  }
  return shown.join('\n').toWellFormed();
}

/** What the model cannot see in the lines themselves; empty for UTF-8 with LF. */
export function formatNote({ text, encoding, hasMark }: TextFile): string {
  const ends = { '\n': '', '\r\n': 'CRLF line ends', '\r': 'CR line ends' }[uniformLineEnd(text) ?? ''];
  const name = encoding.startsWith('UTF')
    ? encoding + (hasMark ? ' with a BOM' : '')
    : `probably ${encoding}`;
  const facts = [name !== 'UTF-8' && name, ends ?? 'mixed line ends'].filter(Boolean);
  return facts.length > 0 ? `\n[Format: ${facts.join(', ')}. Edits keep it.]` : '';
}

export async function view(
  { files, secrets }: { files: Files; secrets: SecretSet },
  path: string,
  range: Range | undefined,
  limits: ImageLimits,
  signal: AbortSignal,
): Promise<ActionResult> {
  const info = await files.stat(path, signal);
  if (!info) throw fileFault(path, 'ENOENT');
  if (info.type === 'folder') return asResult(await listing(files, path, signal));
  const likelyImage = /\.(png|jpe?g|gif|webp|bmp|tiff?|avif)$/i.test(path);
  const limit = hasDocumentName(path) ? MAX_DOCUMENT_BYTES : likelyImage ? MAX_IMAGE_BYTES : MAX_TEXT_BYTES;
  const bytes = await files.read(path, limit, signal);
  const document = { bytes, name: spelled(path) };
  if (!imageType(bytes) && isDocument(document))
    return viewDocument(document, range, { secrets, limits, signal, rangeName: 'view_range' });
  if (imageType(bytes)) {
    const { picture, full } = await pictureOf(bytes, path, limits);
    const scaled = picture.width === full.width ? '' : `, shown at ${picture.width}x${picture.height}`;
    return { content: [`An image of ${full.width}x${full.height} pixels${scaled}.`, picture] };
  }
  if (bytes.length > MAX_TEXT_BYTES) throw tooLarge(path, MAX_TEXT_BYTES);
  const file = await readText(bytes, path, secrets);
  const shown = show(file.text, secrets);
  const lines = linesOf(shown.text);
  if (lines.length === 0) return asResult('[The file is empty.]');
  const [first, last] = range ?? [1, -1];
  if (first > lines.length) {
    throw new Failure(
      `${path} has ${counted(lines.length, 'line')}, so there is no line ${first}.`,
      'Give a lower view_range.',
    );
  }
  const text = numbered(lines, [first, last === -1 ? lines.length : last]);
  return asResult(text + formatNote(file) + masksNote(shown, text));
}

function asResult(text: string): ActionResult {
  return { content: [text], view: { type: 'text', text } };
}

async function listing(files: Files, folder: string, signal: AbortSignal): Promise<string> {
  const entries = await files.list(folder, { depth: 2, hidden: false, limit: MAX_ENTRIES + 1 }, signal);
  if (entries.length === 0) return `${spelled(folder)} is empty, hidden entries aside.`;
  const names: string[] = [];
  const alike = Map.groupBy(entries, ({ path }) => lookOf(path));
  let left = RESULT_LIMIT;
  for (const { path, type } of entries.slice(0, MAX_ENTRIES)) {
    const name = spelled(path, alike.get(lookOf(path))?.length !== 1);
    left -= name.length + 2;
    if (left >= 0) names.push(name + { folder: '/', link: '@', file: '' }[type]);
  }
  const more = names.length < entries.length ? [`${CLIPPED} View a subfolder, or use the shell.`] : [];
  return [`In ${spelled(folder)}, two levels deep, without hidden entries:`, ...names.sort(), ...more].join(
    '\n',
  );
}
