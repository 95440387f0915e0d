import { readFile } from 'node:fs/promises';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import type { DisplayAddress } from './address.ts';

const SCHEME = 'MIT-MAGIC-COOKIE-1';
const FAMILY = { internet: 0, local: 256, wild: 65_535 };

interface Entry {
  family: number;
  host: string;
  number: string;
  name: string;
  data: string;
}

export function cookieFile(address: DisplayAddress): string {
  return address.xauthority || process.env.XAUTHORITY || join(homedir(), '.Xauthority');
}

/** The complete entries of an Xauthority file. */
function parseCookies(file: Buffer): Entry[] {
  const entries: Entry[] = [];
  let offset = 0;
  const field = (): string | undefined => {
    if (offset + 2 > file.length) return undefined;
    const start = offset + 2;
    offset = start + file.readUInt16BE(offset);
    return offset > file.length ? undefined : file.toString('latin1', start, offset);
  };
  while (offset + 2 <= file.length) {
    const family = file.readUInt16BE(offset);
    offset += 2;
    const [host = '', number = '', name = '', data] = [field(), field(), field(), field()];
    if (data === undefined) break;
    entries.push({ family, host, number, name, data });
  }
  return entries;
}

/**
 * Picks the cookie as Xlib does, so that xdotool and scrot get in wherever this connection does. `peer` is
 * the server's IP address, if it has one. Many servers need no cookie, so finding none is not an error.
 */
export async function findCookie(
  address: DisplayAddress,
  number: number,
  peer: string | undefined,
): Promise<{ name: string; data: string }> {
  const entries = parseCookies(await readFile(cookieFile(address)).catch(() => Buffer.alloc(0)));
  const local = peer === undefined || peer === '127.0.0.1' || peer === '::1';
  const reaches = ({ family, host }: Entry): boolean => {
    if (family === FAMILY.wild) return true;
    if (local) return family === FAMILY.local && host === hostname();
    return family === FAMILY.internet && Buffer.from(host, 'latin1').join('.') === peer;
  };
  const entry = entries.find(
    (entry) => entry.name === SCHEME && ['', `${number}`].includes(entry.number) && reaches(entry),
  );
  return { name: entry?.name ?? '', data: entry?.data ?? '' };
}
