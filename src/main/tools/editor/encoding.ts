import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { Failure } from '../../../shared/problem.ts';
import { placeholderFor } from '../../../shared/secrets.ts';
import { linesOfSecret } from '../../secrets/redactor.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';

/** New text, or a stretch of the file's own. */
export type Part = string | { start: number; end: number };

export interface TextFile {
  /** Without the byte-order mark. Bytes that are not valid read as U+FFFD. */
  text: string;
  encoding: string;
  hasMark: boolean;
  /** Each stretch of the file's own text keeps its bytes, whatever the encoding really is. */
  encode(parts: Part[]): Buffer;
}

/** In three groups, by how common they are. */
const GROUPS = [
  ['Windows-1252'],
  'Windows-1250 Windows-1251 CP932 GB18030 Big5 CP949'.split(' '),
  'EUC-JP Windows-1253 Windows-1254 Windows-1255 Windows-1256 Windows-1257 CP874 ISO-8859-2 KOI8-R'.split(
    ' ',
  ),
];
const LEGACY = GROUPS.flat();
const UNICODE = [
  'utf-8',
  'utf-8-sig',
  'utf-16',
  'utf-16-le',
  'utf-16-be',
  'utf-32',
  'utf-32-le',
  'utf-32-be',
];
const SAMPLE_BYTES = 2 ** 16;
const SAMPLE_WORDS = 2000;

const decode = (bytes: Buffer, encoding: string): string =>
  iconv.decode(bytes, encoding, { stripBOM: false });

export async function readText(content: Uint8Array, path: string, secrets?: SecretSet): Promise<TextFile> {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  if (isUtf8(bytes) && !bytes.includes(0)) return textIn(bytes, 'UTF-8', path);
  const guess = await guessEncoding(bytes);
  const file = guess && textIn(bytes, secrets ? hidingMost(bytes, guess, secrets) : guess, path);
  if (file && !file.text.includes('\0')) return file;
  throw new Failure(`${path} is a binary file, not text.`, 'Use the shell, or a program made for it.');
}

async function guessEncoding(bytes: Buffer): Promise<string | undefined> {
  // It is large, so it is loaded for the first file that needs it.
  const { detectAll } = await import('jschardet');
  const guesses = (sample: Buffer, detectEncodings: string[]) =>
    detectAll(sample, { detectEncodings, minimumThreshold: 0 });
  const name = guesses(bytes.subarray(0, SAMPLE_BYTES), [...UNICODE, ...LEGACY])[0]?.encoding;
  if (!name) return undefined;
  const [, bits, order = bytes[0] === 0xff ? 'le' : 'be'] = name.match(/^utf-(\d+)-?([lb]e)?/i) ?? [];
  if (bits === '16' || bits === '32') return `UTF-${bits}${order.toUpperCase()}`;

  // Words in plain ASCII only make a table or a program look English.
  const words = bytes
    .toString('latin1')
    .matchAll(/[\w@-\xff]+/g)
    .flatMap(([word]) => (/[\x80-\xff]/.test(word) ? [word] : []))
    .take(SAMPLE_WORDS)
    .toArray();
  const sample = Buffer.from(`${words.join(' ')} `, 'latin1').subarray(0, SAMPLE_BYTES);
  const [valid = 0, stray = 0] = [/[^\p{ASCII}\ufffd]/gu, /\ufffd/g].map(
    (each) => sample.toString().match(each)?.length ?? 0,
  );
  if (name === 'UTF-8-SIG' || valid >= 2 * stray) return 'UTF-8';
  // The fewer different letters there are to go by, the more it counts how common an encoding is.
  const headStart = 1 + 2 / new Set(sample.filter((byte) => byte > 0x7f)).size;
  const ranked = guesses(sample, LEGACY).flatMap(({ encoding, confidence }) =>
    encoding
      ? { encoding, score: confidence / headStart ** GROUPS.findIndex((group) => group.includes(encoding)) }
      : [],
  );
  ranked.sort((a, b) => b.score - a.score);
  return ranked[0]?.encoding ?? LEGACY[0];
}

/** A wrong guess would show a secret with a letter or two changed, which nothing would hide. */
function hidingMost(bytes: Buffer, guess: string, secrets: SecretSet): string {
  if (/^UTF-(16|32)/.test(guess)) return guess;
  const holding = secrets.infos
    .flatMap(({ name }) => linesOfValue(name, secrets))
    .flatMap(
      (line) =>
        ['UTF-8', ...LEGACY].find((encoding) => {
          const form = iconv.encode(line, encoding);
          return decode(form, encoding) === line && bytes.includes(form);
        }) ?? [],
    );
  // An East Asian guess may also take the first letter of a key for the second half of a character.
  const tried = [...new Set([guess, ...holding, 'Windows-1252'])];
  const found = tried.map((encoding) =>
    secrets.find(decode(bytes, encoding)).reduce((sum, { start, end }) => sum + end - start, 0),
  );
  return tried[found.indexOf(Math.max(...found))] ?? guess;
}

/** The lines of a secret whose bytes depend on the encoding. None if it could not be read. */
function linesOfValue(name: string, { reveal }: SecretSet): string[] {
  try {
    return linesOfSecret(reveal(placeholderFor(name))).filter((line) => /\P{ASCII}/u.test(line));
  } catch {
    return [];
  }
}

export function textIn(bytes: Buffer, encoding: string, path: string): TextFile {
  const whole = decode(bytes, encoding);
  const skip = whole.startsWith('\ufeff') ? 1 : 0;
  const text = whole.slice(skip);

  function encode(parts: Part[]): Buffer {
    const meant = whole.slice(0, skip) + parts.map((part) => textOf(text, part)).join('');
    const exact = iconv.encode(whole, encoding).equals(bytes);
    const offsets = exact ? undefined : offsetsOf(whole, bytes, encoding);
    const added = parts.filter((part) => typeof part === 'string').join('');
    // Where the file has bytes that read as U+FFFD, that character is not what is meant.
    const unfit = [...new Set(added)].find(
      (each) => decode(iconv.encode(each, encoding), encoding) !== each || (each === '\ufffd' && !exact),
    );
    if (unfit) {
      throw new Failure(
        `${path} is in ${encoding}, in which “${unfit}” cannot be written.`,
        'Leave that character out, or convert the file with iconv first.',
      );
    }
    if (!offsets) return iconv.encode(meant, encoding);
    const bytesOf = (part: Part): Buffer =>
      typeof part === 'string'
        ? iconv.encode(part, encoding)
        : bytes.subarray(offsets[part.start + skip], offsets[part.end + skip]);
    const result = Buffer.concat([bytes.subarray(0, offsets[skip]), ...parts.map(bytesOf)]);
    if (decode(result, encoding) === meant) return result;
    throw new Failure(
      `The new text would run into bytes of ${path} that are not ${encoding}.`,
      'Use the shell.',
    );
  }

  return { text, encoding, hasMark: skip > 0, encode };
}

function textOf(text: string, part: Part): string {
  return typeof part === 'string' ? part : text.slice(part.start, part.end);
}

/** Where each character starts, in a file that has invalid bytes or a second way to write a character. */
function offsetsOf(text: string, bytes: Buffer, encoding: string): Uint32Array {
  const offsets = new Uint32Array(text.length + 1).fill(bytes.length);
  const usual = new Map<string, Buffer>();
  let [index, at] = [0, 0];
  for (const character of text) {
    offsets[index] = at;
    index += character.length;
    const form = usual.get(character) ?? iconv.encode(character, encoding);
    usual.set(character, form);
    const fits = (width: number): boolean => decode(bytes.subarray(at, at + width), encoding) === character;
    at += form.every((byte, i) => bytes[at + i] === byte) ? form.length : ([4, 3, 2].find(fits) ?? 1);
  }
  return offsets;
}
