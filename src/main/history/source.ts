import type { ShownEvent } from '../../shared/events.ts';
import type { PictureRef } from '../../shared/pictures.ts';
import type { SessionSummary } from '../../shared/summary.ts';

/** A session that is fit to be shared. */
export interface ExportSource {
  summary: SessionSummary;
  events: ShownEvent[];
  /** Unset when pictures are left out. Gives undefined for one that is missing. */
  readPicture?: (hash: string) => Promise<Uint8Array | undefined>;
}

/** Each picture that the events refer to, once. */
export function picturesIn(events: readonly ShownEvent[]): PictureRef[] {
  const all = events.flatMap((event) => [
    ...('picture' in event && event.picture ? [event.picture] : []),
    ...(event.type === 'step_finished' ? event.result : []).flatMap((part) =>
      part.type === 'picture' ? part.picture : [],
    ),
  ]);
  return [...new Map(all.map((picture) => [picture.hash, picture])).values()];
}
