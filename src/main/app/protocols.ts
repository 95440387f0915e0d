import { extname, join, normalize } from 'node:path';
import { protocol } from 'electron';
import { PICTURE_SCHEME } from '../../shared/picture-scheme.ts';
import type { Pictures } from './pictures.ts';

const APP_SCHEME = 'deskhand-app';
export const APP_URL = `${APP_SCHEME}://panel/index.html`;

const RENDERER_FOLDER = join(import.meta.dirname, '..', 'renderer');

const notFound = (): Response => new Response(null, { status: 404 });

/** Must be called before Electron is ready. */
export function registerSchemes(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: APP_SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
    { scheme: PICTURE_SCHEME, privileges: { standard: true, secure: true } },
  ]);
}

/**
 * The page comes from a scheme of its own, since one loaded from file: could read other files too.
 * `protocol.handle`, which replaces this call, would hold the page up while Node's `fetch` classes load.
 * Settles once the page has been handed its script and its styles.
 */
export function servePage(): Promise<void> {
  const awaited = new Set(['.js', '.css']);
  return new Promise((handed) => {
    protocol.registerFileProtocol(APP_SCHEME, ({ url }, respond) => {
      respond(join(RENDERER_FOLDER, normalize(new URL(url).pathname)));
      if (awaited.delete(extname(url)) && awaited.size === 0) handed();
    });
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
