import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { Failure } from '../../../shared/problem.ts';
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

/** By how common they are, which settles a tie. */
const LEGACY =
  `Windows-1252 Windows-1250 Windows-1251 CP932 GB18030 Big5 CP949 EUC-JP Windows-1253 Windows-1254
  Windows-1255 Windows-1256 Windows-1257 CP874 ISO-8859-2 KOI8-R IBM866`.split(/\s+/);
const WIDE = ['utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'utf-32-le', 'utf-32-be'];
/** A few accented names say little about a language, so the commonest encoding gets a head start. */
const HEAD_START = 1.2;

const decode = (bytes: Buffer, encoding: string): string =>
  iconv.decode(bytes, encoding, { stripBOM: false });
const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

export async function readText(content: Uint8Array, path: string, secrets?: SecretSet): Promise<TextFile> {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  if (isUtf8(bytes) && !bytes.includes(0)) return textIn(bytes, 'UTF-8', path);
  const guess = await guessEncoding(bytes);
  const file = guess && textIn(bytes, secrets ? hidingMost(bytes, guess, secrets) : guess, path);
  if (file && !file.text.includes('\0')) return file;
  throw new Failure(`${path} is a binary file, not text.`, 'Use the shell, or a program made for it.');
}

async function guessEncoding(bytes: Buffer): Promise<string | undefined> {
  // The detector reads only the start of what it is given, and plain ASCII tells it nothing.
  const sample = bytes.subarray(
    Math.max(0, bytes.findIndex((byte) => byte === 0 || byte > 0x7f) - 1000) & ~3,
  );
  const asUtf8 = sample.toString('utf8', 0, 2 ** 16);
  if (!bytes.includes(0) && count(asUtf8, /[^\p{ASCII}\ufffd]/gu) >= 2 * count(asUtf8, /\ufffd/g))
    return 'UTF-8';
  // It is large, so it is loaded for the first file that needs it.
  const { detectAll } = await import('jschardet');
  const detectEncodings = [...LEGACY, ...WIDE, 'utf-8', 'utf-8-sig'];
  const [best] = detectAll(sample, { detectEncodings, minimumThreshold: 0 })
    .map(({ encoding, confidence }) => ({
      name: encoding ?? '',
      score: confidence * (encoding === LEGACY[0] ? HEAD_START : 1),
    }))
    .sort((a, b) => b.score - a.score || LEGACY.indexOf(a.name) - LEGACY.indexOf(b.name));
  const [, bits, order = bytes[0] === 0xff ? 'le' : 'be'] = best?.name.match(/^utf-(\d+)-?([lb]e)?/i) ?? [];
  if (!bits) return best?.name;
  return bits === '8' ? 'UTF-8' : `UTF-${bits}${order.toUpperCase()}`;
}

/** A wrong guess would show a secret with a letter or two changed, which nothing would hide. */
function hidingMost(bytes: Buffer, guess: string, secrets: SecretSet): string {
  if (/^UTF-(16|32)/.test(guess)) return guess;
  const tried = [guess, 'UTF-8', ...LEGACY];
  const found = tried.map((encoding) => secrets.find(decode(bytes, encoding)).length);
  return tried[found.indexOf(Math.max(...found))] ?? guess;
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

export function textOf(text: string, part: Part): string {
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
