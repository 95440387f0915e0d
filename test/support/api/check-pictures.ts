import type { Model } from './models.ts';
import { type PictureCache, pictureTokens } from './pictures.ts';
import { innerUnits, type Pictures, type Unit } from './prompt.ts';
import { demand, demandFields } from './refusal.ts';

/** Each one tightens the service's own limit. */
export interface Limits {
  /** A larger request gets a 413. */
  bodyBytes?: number;
  /** The longest side of any picture, in pixels. */
  imageEdge?: number;
  pictureCount?: number;
  contextTokens?: number;
}

const MEDIA_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

export async function checkPictures(units: Unit[], model: Model, limits: Limits, cache: PictureCache) {
  const images = units.flatMap((unit) =>
    [unit, ...innerUnits(unit)]
      .filter(({ block }) => block.type === 'image')
      .map((image) => ({ ...image, inToolset: Boolean(unit.block.toolset_name) })),
  );
  const most = limits.pictureCount ?? (model.contextTokens > 200_000 ? 600 : 100);
  demand(images.length <= most, `messages: too many images: ${images.length} > ${most} maximum`);
  const edgeOfAny = Math.min(limits.imageEdge ?? 8000, images.length > 20 ? 2000 : 8000);

  const pictures: Pictures = new Map();
  cache.nextRound();
  for (const { block, path, inToolset } of images) {
    const { source } = block;
    demandFields(source, `${path}.source`, 'type! media_type! data!');
    demand(source.type === 'base64', `${path}.source.type: Input should be 'base64'`);
    demand(
      MEDIA_TYPES.includes(source.media_type),
      `${path}.source.media_type: Input should be one of ${MEDIA_TYPES}`,
    );
    demand(source.data.length <= 10 * 2 ** 20, `${path}.source: image exceeds 10 MB maximum`);
    const picture = await cache.read(source.data, path);
    demand(
      picture.mediaType === source.media_type,
      `${path}.source: The image was specified as ${source.media_type}, but appears to be ${picture.mediaType}`,
    );
    const edge = Math.max(picture.width, picture.height);
    const fitsModel = edge <= model.imageEdge && pictureTokens(picture) <= model.imageTokens;
    const downscaled = !inToolset && block.transformations?.oversized_image !== 'error';
    demand(
      edge <= edgeOfAny && (fitsModel || downscaled),
      `${path}: image dimensions ${picture.width}x${picture.height} exceed the maximum allowed size`,
      'image_dimensions_too_large',
    );
    // Recorded requests then share one copy of each picture.
    source.data = picture.data;
    pictures.set(block, picture);
  }
  return pictures;
}
