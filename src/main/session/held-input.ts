import type { Gatekeeper } from '../approval/gatekeeper.ts';
import type { Screen } from '../screen/screen.ts';

const LET_GO = 'The mouse button that was held down has been let go, which cancelled the drag.';

/** The one place where a session lets go of keys and buttons that are still down. */
export class HeldInput {
  readonly #screen: Screen;
  readonly #gatekeeper: Gatekeeper;
  #released: Promise<void> = Promise.resolve();

  constructor(screen: Screen, gatekeeper: Gatekeeper) {
    this.#screen = screen;
    this.#gatekeeper = gatekeeper;
  }

  /** Settles once the latest release has reached the display. */
  get released(): Promise<void> {
    return this.#released;
  }

  /** Lets go of a mouse button, if one is down, and gives what the model should be told. */
  cancelDrag(): string | undefined {
    if (!this.#gatekeeper.forgetPress() && !this.#screen.buttonHeld) return undefined;
    void this.releaseAll();
    return LET_GO;
  }

  /** It never rejects. */
  releaseAll(): Promise<void> {
    this.#released = this.#screen.releaseInput().catch(() => {});
    return this.#released;
  }
}
