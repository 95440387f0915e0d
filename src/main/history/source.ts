import { PictureRef } from '../../shared/pictures.ts';
import type { ShownEvent } from '../../shared/sessions/events.ts';
import type { SessionSummary } from '../../shared/sessions/summary.ts';

/** A session that is fit to be shared. */
export interface ExportSource {
  summary: SessionSummary;
  events: ShownEvent[];
  /** Unset when pictures are left out. Gives undefined for one that is missing. */
  readPicture?: (hash: string) => Promise<Uint8Array | undefined>;
}

/** A tool's input could name a picture of another session, and a routine names those of its recording. */
const FOREIGN = new Set(['input', 'routine']);

function picturesWithin(value: unknown): PictureRef[] {
  if (typeof value !== 'object' || value === null) return [];
  if ('hash' in value && 'mediaType' in value) return [PictureRef.safeParse(value).data ?? []].flat();
  return Object.entries(value).flatMap(([key, field]) => (FOREIGN.has(key) ? [] : picturesWithin(field)));
}

/** Each of the session's own pictures that the events refer to, once. */
export function picturesIn(events: readonly ShownEvent[]): PictureRef[] {
  return [...new Map(events.flatMap(picturesWithin).map((picture) => [picture.hash, picture])).values()];
}
