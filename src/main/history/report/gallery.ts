import type { PictureRef } from '../../../shared/pictures.ts';
import { type ExportSource, picturesIn } from '../source.ts';
import { type Html, html } from './html.ts';

/** With more pictures than this they are made smaller, or no browser would open the report. */
const FULL_SIZE_COUNT = 300;
const SMALL = { width: 640, quality: 60 };

export interface Figure {
  picture: PictureRef;
  caption: string;
  /** Drawn over the picture. */
  drawing?: { path: string; dashed: boolean };
}

export interface Gallery {
  shrunk: boolean;
  figure(figure: Figure): Promise<Html>;
}

/** One step's “after” is the next one's “before”, so a picture is embedded once and referred to afterwards. */
export function openGallery({ events, readPicture }: ExportSource): Gallery | undefined {
  if (!readPicture) return undefined;
  const shrunk = picturesIn(events).length > FULL_SIZE_COUNT;
  const embedded = new Map<string, Promise<boolean>>();

  async function dataUrl({ hash, mediaType, width }: PictureRef): Promise<string | undefined> {
    const bytes = await readPicture?.(hash);
    if (!bytes) return undefined;
    if (!shrunk || width <= SMALL.width)
      return `data:${mediaType};base64,${Buffer.from(bytes).toString('base64')}`;
    const { Transformer } = await import('@napi-rs/image');
    const small = await new Transformer(bytes).resize(SMALL.width).jpeg(SMALL.quality);
    return `data:image/jpeg;base64,${small.toString('base64')}`;
  }

  async function image(picture: PictureRef): Promise<Html | undefined> {
    const { hash, width, height } = picture;
    const id = `picture-${hash.slice(0, 16)}`;
    const earlier = embedded.get(hash);
    if (earlier) return (await earlier) ? html`<use href="#${id}"/>` : undefined;
    const loading = dataUrl(picture).catch(() => undefined);
    embedded.set(hash, loading.then(Boolean));
    const url = await loading;
    return url ? html`<image id="${id}" width="${width}" height="${height}" href="${url}"/>` : undefined;
  }

  async function figure({ picture, caption, drawing }: Figure): Promise<Html> {
    const shown = await image(picture);
    if (!shown)
      return html`<figure><p class="missing">This picture is missing.</p><figcaption>${caption}</figcaption></figure>`;
    const lines =
      drawing &&
      html`<path class="edge" d="${drawing.path}"/><path class="${drawing.dashed ? 'change' : 'mark'}" d="${drawing.path}"/>`;
    return html`<figure tabindex="0"><svg viewBox="0 0 ${picture.width} ${picture.height}" role="img" aria-label="${caption}">${shown}${lines}</svg><figcaption>${caption}</figcaption></figure>`;
  }

  return { shrunk, figure };
}
