import { Hash, type Picture, type PictureRef, THUMBNAIL_WIDTH } from '../../shared/pictures.ts';
import { hashOf } from '../store/blob-files.ts';
import type { Store } from '../store/store.ts';
import { newestFirst } from '../util/waiting.ts';

const KEPT_PREVIEWS = 32;
const KEPT_THUMBNAILS = 600;
const THUMBNAIL_QUALITY = 75;

export interface Pictures {
  /** Undefined for a picture that is missing or damaged. */
  get(hash: string, thumbnail: boolean): Promise<Uint8Array | undefined>;
  /** Makes a picture available to the window for a while, without storing it. */
  lend(picture: Picture): PictureRef;
}

function remember<Value>(cache: Map<string, Value>, key: string, value: Value, limit: number): Value {
  cache.delete(key);
  cache.set(key, value);
  for (const oldest of cache.keys()) {
    if (cache.size <= limit) break;
    cache.delete(oldest);
  }
  return value;
}

/** Thumbnails are made when first shown, off the main thread, so that they cost a step no time and no disk. */
export function openPictures(store: Store): Pictures {
  const previews = new Map<string, Uint8Array>();
  const thumbnails = new Map<string, Promise<Uint8Array | undefined>>();
  // Fast scrolling asks for hundreds. All at once, they would take the cores from the window and from tasks.
  const inLine = newestFirst();
  const full = async (hash: string): Promise<Uint8Array | undefined> =>
    previews.get(hash) ?? store.blobs.get(hash);

  async function shrink(hash: string): Promise<Uint8Array | undefined> {
    const [bytes, { Transformer }] = await Promise.all([full(hash), import('@napi-rs/image')]);
    return bytes && new Transformer(bytes).resize(THUMBNAIL_WIDTH).jpeg(THUMBNAIL_QUALITY);
  }

  return {
    async get(hash, thumbnail) {
      if (!Hash.safeParse(hash).success) return undefined;
      return thumbnail
        ? remember(thumbnails, hash, thumbnails.get(hash) ?? inLine(() => shrink(hash)), KEPT_THUMBNAILS)
        : full(hash);
    },
    lend({ bytes, ...rest }) {
      const hash = hashOf(bytes);
      remember(previews, hash, bytes, KEPT_PREVIEWS);
      return { hash, ...rest };
    },
  };
}
