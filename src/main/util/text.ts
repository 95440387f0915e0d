/** Reads UTF-8, or UTF-16 as Windows saves it, and drops a byte order mark. Throws on anything else. */
export function decodeText(bytes: Buffer): string {
  const start = bytes.subarray(0, 2).toString('hex');
  const encoding = /^(fffe|..00)$/.test(start)
    ? 'utf-16le'
    : /^(feff|00..)$/.test(start)
      ? 'utf-16be'
      : 'utf-8';
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}
