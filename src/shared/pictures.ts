import { z } from 'zod';
import { PICTURE_SCHEME } from './picture-scheme.ts';

/** The SHA-256 of some stored content, in hex. */
export const Hash = z.string().regex(/^[0-9a-f]{64}$/);

export const MediaType = z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);
export type MediaType = z.infer<typeof MediaType>;

export const PictureRef = z.object({ hash: Hash, mediaType: MediaType, width: z.int(), height: z.int() });
export type PictureRef = z.infer<typeof PictureRef>;

/** An encoded picture in memory. It never crosses IPC: the window loads a PictureRef by URL. */
export interface Picture extends Omit<PictureRef, 'hash'> {
  bytes: Uint8Array;
}

export const THUMBNAIL_WIDTH = 160;

export function pictureUrl({ hash }: PictureRef, size: 'full' | 'thumbnail' = 'full'): string {
  return `${PICTURE_SCHEME}://${size}/${hash}`;
}
