import { entryUrl } from '../util/entry.ts';
import { startThread, type Thread } from '../util/threads.ts';
import type { AppearanceThread } from './appearance.entry.ts';

/** The thread that cuts and searches pictures. Many routines never need it, so it starts on first use. */
export class Appearances {
  #thread: Thread<AppearanceThread> | undefined;

  get remote(): Thread<AppearanceThread>['remote'] {
    this.#thread ??= startThread<AppearanceThread>(entryUrl(import.meta.url, 'appearance'));
    return this.#thread.remote;
  }

  async close(): Promise<void> {
    await this.#thread?.close();
  }
}
