import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

/** Reads UTF-8, or UTF-16 as Windows saves it, and drops a byte order mark. Throws where it could only guess. */
export function decodeText(bytes: Buffer): string {
  const wide = bytes.includes(0);
  if (!wide && !isUtf8(bytes)) throw new TypeError('It is neither UTF-8 nor UTF-16.');
  return iconv.decode(bytes, wide ? 'utf-16' : 'utf-8');
}
