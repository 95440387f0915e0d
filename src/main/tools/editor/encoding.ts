import { isUtf8 } from 'node:buffer';
import { Failure } from '../../../shared/problem.ts';

/** A file's text, and the way back: `encode(text)` gives exactly the bytes that were read. */
export interface TextFile {
  /** Without the byte-order mark. A byte that is not valid is a lone surrogate. */
  text: string;
  /** Empty for plain UTF-8. */
  encoding: string;
  /** True for an 8-bit or East Asian encoding, which the bytes alone cannot name. */
  legacy: boolean;
  encode(text: string): Uint8Array;
}

const UTF8_BOM = Buffer.of(0xef, 0xbb, 0xbf);
/** In text read as Latin-1: one valid UTF-8 sequence, or else one stray byte. */
const SEQUENCE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|[\x80-\xff]/g;
const STRAY_BASE = 0xdc00;
const SAMPLE_BYTES = 65_536;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells a binary file
const CONTROL = /[\x00-\x06\x0e-\x19]/g;

export function decodeText(content: Uint8Array, path: string): TextFile {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const file = asUtf16(bytes) ?? asUtf8(bytes) ?? asLegacy(bytes, path);
  const sample = file.text.slice(0, SAMPLE_BYTES);
  const controls = sample.match(CONTROL)?.length ?? 0;
  if (
    file.text.includes('\0') ||
    (file.legacy && (controls > sample.length / 50 || sample.startsWith('%PDF-')))
  ) {
    const utf32 = /^(fffe0000|0000feff)/.test(bytes.toString('hex', 0, 4));
    throw utf32
      ? new Failure(`${path} is in UTF-32, which the editor does not handle.`, 'Convert it with iconv.')
      : new Failure(
          `${path} is a binary file, not text: it has NUL or control bytes.`,
          'Use the shell, or a program made for it.',
        );
  }
  return file;
}

function asUtf16(bytes: Buffer): TextFile | undefined {
  if (bytes.length < 2 || bytes.length % 2 === 1) return undefined;
  const bom = [0xfffe, 0xfeff].includes(bytes.readUInt16BE()) ? bytes.subarray(0, 2) : Buffer.alloc(0);
  const order = bom.length > 0 ? (bom[0] === 0xff ? 'LE' : 'BE') : orderWithoutMark(bytes);
  if (!order) return undefined;
  const ordered = (units: Buffer): Buffer => (order === 'BE' ? Buffer.from(units).swap16() : units);
  return {
    text: ordered(bytes.subarray(bom.length)).toString('utf16le'),
    encoding: `UTF-16${order}`,
    legacy: false,
    encode: (text) => Buffer.concat([bom, ordered(Buffer.from(text, 'utf16le'))]),
  };
}

/** With no mark, UTF-16 is only recognised when it is mostly ASCII. */
function orderWithoutMark(bytes: Buffer): 'LE' | 'BE' | undefined {
  const sample = bytes.subarray(0, 2000);
  if (sample.length < 8 || !sample.includes(0)) return undefined;
  return (['LE', 'BE'] as const).find((order) => {
    const text = (order === 'BE' ? Buffer.from(sample).swap16() : sample).toString('utf16le');
    return !text.match(CONTROL) && (text.match(/[ -~\t\r\n]/g)?.length ?? 0) > text.length * 0.7;
  });
}

/** Also takes UTF-8 with a few stray bytes, as left by a careless paste. */
function asUtf8(bytes: Buffer): TextFile | undefined {
  const bom = bytes.subarray(0, 3).equals(UTF8_BOM) ? UTF8_BOM : Buffer.alloc(0);
  const body = bytes.subarray(bom.length);
  if (isUtf8(body)) {
    const encode = (text: string): Buffer => Buffer.concat([bom, Buffer.from(text)]);
    return {
      text: body.toString(),
      encoding: bom.length > 0 ? 'UTF-8 with a BOM' : '',
      legacy: false,
      encode,
    };
  }
  const raw = body.toString('latin1');
  const found = raw.slice(0, SAMPLE_BYTES).match(SEQUENCE) ?? [];
  const strays = found.filter((sequence) => sequence.length === 1).length;
  if (bom.length === 0 && (found.length === 0 || strays * 2 > found.length)) return undefined;
  const character = (sequence: string): string =>
    sequence.length === 1
      ? String.fromCharCode(STRAY_BASE + sequence.charCodeAt(0))
      : Buffer.from(sequence, 'latin1').toString();
  const piece = (text: string, index: number): Buffer =>
    index % 2 === 1 ? Buffer.of(text.charCodeAt(0) - STRAY_BASE) : Buffer.from(text);
  return {
    text: raw.replace(SEQUENCE, character),
    encoding: 'UTF-8 with stray bytes, shown as \ufffd',
    legacy: false,
    encode: (text) => Buffer.concat([bom, ...text.split(/(\p{Surrogate})/u).map(piece)]),
  };
}

/** Windows-1252 from 0x80 to 0x9f. The rest of it is Latin-1. */
const WINDOWS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Windows-1252 is only a guess, so no character is written whose byte the file does not have already. */
function asLegacy(bytes: Buffer, path: string): TextFile {
  const byteOf = (character: string): string => {
    const special = WINDOWS.indexOf(character);
    const code = special >= 0 ? 0x80 + special : (character.codePointAt(0) ?? 0);
    if (code <= 0xff && bytes.includes(code)) return String.fromCharCode(code);
    throw new Failure(
      `${path} is in a legacy encoding that cannot be told for sure, so “${character}” cannot be written safely.`,
      'Keep to ASCII and the characters that it has, or convert it with iconv first.',
    );
  };
  const known = new Map<string, string>();
  const remembered = (character: string): string => {
    const byte = known.get(character) ?? byteOf(character);
    known.set(character, byte);
    return byte;
  };
  return {
    text: bytes
      .toString('latin1')
      .replace(/[\x80-\x9f]/g, (byte) => WINDOWS.charAt(byte.charCodeAt(0) - 0x80)),
    encoding: 'not UTF-8; shown as Windows-1252, which may be wrong',
    legacy: true,
    encode: (text) => Buffer.from(text.replace(/\P{ASCII}/gu, remembered), 'latin1'),
  };
}
