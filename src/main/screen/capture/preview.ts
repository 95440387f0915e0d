import { entryUrl } from '../../util/entry.ts';
import { startThread, type Thread } from '../../util/threads.ts';
import type { PreviewThread } from './display-preview.entry.ts';

/** A thread that takes small pictures of displays without owning them. */
export function startPreviewThread(): Thread<PreviewThread> {
  return startThread(entryUrl(import.meta.url, 'display-preview'));
}
