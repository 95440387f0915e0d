import type { Rect } from '../../shared/geometry.ts';
import type { Picture } from '../../shared/pictures.ts';
import type { Redactor } from '../secrets/redactor.ts';
import type { Thread } from '../util/threads.ts';
import { inTurn } from '../util/waiting.ts';
import type { SecretPlaces } from './accessibility/queries.ts';
import type { WatcherThread } from './watcher.entry.ts';

/** A browser tells where its text is up to half a second after it has drawn it. */
const REST_MS = 600;
const MOST_TRIES = 3;

/** Keeps the secrets that Deskhand has typed out of the screen's pictures. */
export class Covers {
  readonly #watcher: Thread<WatcherThread>['remote'];
  readonly #inTurn = inTurn();
  #source: { secrets: Redactor; places: SecretPlaces } | undefined;
  #mayShow = false;

  constructor(watcher: Thread<WatcherThread>['remote']) {
    this.#watcher = watcher;
  }

  use(secrets: Redactor, places: SecretPlaces): void {
    this.#source = { secrets, places };
  }

  /** Gives the picture, which was just taken, or where a secret may show, a new one with that covered. */
  async over(picture: Picture, signal: AbortSignal, region?: Rect): Promise<Picture> {
    if (!this.#source) return picture;
    const { secrets, places } = this.#source;
    // The program may have moved on since the picture was taken, so the last one's answer counts too.
    const mayHaveShown = this.#mayShow;
    this.#mayShow = await places.mayShow(secrets, signal);
    if (!mayHaveShown && !this.#mayShow) return picture;
    const size = { width: picture.width, height: picture.height };
    return this.#inTurn(async () => {
      const everywhere: Rect[] = [];
      for (let tries = 1; ; tries++) {
        await this.#watcher.hold(REST_MS);
        const found = await places.find(secrets, signal);
        if (!(await this.#watcher.movedSinceHold())) return this.#watcher.covered(found, size, region);
        // On a screen that never rests, each place where a secret was seen is covered.
        everywhere.push(...found);
        if (tries === MOST_TRIES) return this.#watcher.covered(everywhere, size, region);
      }
    });
  }
}
