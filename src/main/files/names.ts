import { isUtf8 } from 'node:buffer';

// A file's name need not be UTF-8. In a path, each byte that is not stands as a lone surrogate.
const STRAY_BASE = 0xdc00;
const STRAY = /([\udc80-\udcff])/u;

export function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let name = '';
  for (let at = 0; at < bytes.length; ) {
    const width = [1, 2, 3, 4].find((each) => isUtf8(bytes.subarray(at, at + each)));
    name += width
      ? bytes.toString('utf8', at, at + width)
      : String.fromCharCode(STRAY_BASE + bytes.readUInt8(at));
    at += width ?? 1;
  }
  return name;
}

export function bytesOf(path: string): Buffer {
  const piece = (text: string, index: number): Buffer =>
    index % 2 === 1 ? Buffer.of(text.charCodeAt(0) - STRAY_BASE) : Buffer.from(text);
  return Buffer.concat(path.split(STRAY).map(piece));
}

/** Other escapes are left alone, since systemd has them in real names. */
const ESCAPE = /\\x(0[1-9a-f]|[189a-f][\da-f]|5c|7f)/g;

/** Writes stray bytes and control characters, or with `exact` all but ASCII, as `\xe9`. `unspelled` undoes it. */
export function spelled(path: string, exact = false): string {
  return path
    .replace(ESCAPE, '\\x5cx$1')
    .replace(exact ? /[^ -~]/gu : /[\p{Cc}\p{Surrogate}]/gu, (character) =>
      bytesOf(character).toString('hex').replace(/../g, '\\x$&'),
    );
}

export function unspelled(path: string): string {
  const byte = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return nameOf(Buffer.from(bytesOf(path).toString('latin1').replace(ESCAPE, byte), 'latin1'));
}

/** The same for all names that read the same. */
export function lookOf(name: string): string {
  return bytesOf(name)
    .toString()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .normalize()
    .replace(/\s/g, ' ')
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐‑]/g, '-')
    .trim();
}
