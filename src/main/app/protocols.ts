import { readFile } from 'node:fs/promises';
import { extname, join, normalize } from 'node:path';
import { protocol } from 'electron';
import { PICTURE_SCHEME } from '../../shared/pictures.ts';
import type { Pictures } from './pictures.ts';

const APP_SCHEME = 'deskhand-app';
export const APP_URL = `${APP_SCHEME}://panel/index.html`;

const RENDERER_FOLDER = join(import.meta.dirname, '..', 'renderer');
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

const notFound = (): Response => new Response(null, { status: 404 });

/** Must be called before Electron is ready. */
export function registerSchemes(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: APP_SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
    { scheme: PICTURE_SCHEME, privileges: { standard: true, secure: true } },
  ]);
}

/** The page comes from a scheme of its own, since one loaded from file: could read other files too. */
export function servePage(): void {
  protocol.handle(APP_SCHEME, async ({ url }) => {
    const path = normalize(new URL(url).pathname);
    const type = TYPES[extname(path)];
    const body = type && (await readFile(join(RENDERER_FOLDER, path)).catch(() => undefined));
    return type && body ? new Response(body, { headers: { 'content-type': type } }) : notFound();
  });
}

export const liveUrl = (name: string): string => `${PICTURE_SCHEME}://live/${name}`;

/** A page keeps the protocol handlers that it was loaded with, and the live views are set up after that. */
let findLivePicture: (name: string) => Uint8Array | undefined = () => undefined;

export function serveLivePictures(find: typeof findLivePicture): void {
  findLivePicture = find;
}

/** It may show a password, so no cache may keep it. */
function livePicture(name: string): Response {
  const bytes = findLivePicture(name);
  if (!bytes) return notFound();
  const headers = { 'content-type': 'image/png', 'cache-control': 'no-store' };
  return new Response(bytes as Uint8Array<ArrayBuffer>, { headers });
}

export function servePictures(pictures: Pick<Pictures, 'get'>): void {
  protocol.handle(PICTURE_SCHEME, async ({ url }) => {
    const { host, pathname } = new URL(url);
    if (host === 'live') return livePicture(pathname.slice(1));
    const bytes = await pictures.get(pathname.slice(1), host === 'thumbnail').catch(() => undefined);
    if (!bytes) return notFound();
    // Chromium tells the format from the bytes. Content never changes under its hash.
    const headers = { 'content-type': 'image/png', 'cache-control': 'max-age=31536000, immutable' };
    return new Response(bytes as Uint8Array<ArrayBuffer>, { headers });
  });
}
