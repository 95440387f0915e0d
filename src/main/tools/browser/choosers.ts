import { z } from 'zod';
import type { Message } from './pipe.ts';
import type { Wire } from './wire.ts';

const INTERCEPT = 'Page.setInterceptFileChooserDialog';
const ANSWER_MS = 10_000;
/** A frame with no address of its own is its parent's. A page can forge neither. */
const ADDRESS = `() => location.protocol === 'about:' ? location.ancestorOrigins[0] : location.href`;

/** A page's request for files. */
export interface Chooser {
  takesSeveral: boolean;
  /** Of the frame that asks; undefined once that has gone. */
  address(): Promise<string | undefined>;
  /** Gives false if the page no longer waits. */
  choose(paths: string[]): Promise<boolean>;
}

/** While Claude acts, a page's request for files comes here. The person still gets the browser's own chooser. */
export class Choosers {
  /** The latest one that has not been answered. */
  waiting: Chooser | undefined;
  readonly #wire: Wire;
  readonly #note: (text: string) => void;
  readonly #sessions = new Set<string>();
  #intercepts = false;
  #needsOwn = false;

  constructor(wire: Wire, note: (text: string) => void) {
    this.#wire = wire;
    this.#note = note;
  }

  /** Gives true for a message that is only for this. */
  takes({ method, params = {}, sessionId }: Message): boolean {
    const session = String(params.sessionId);
    if (method === 'Target.detachedFromTarget') this.#sessions.delete(session);
    if (method === 'Target.attachedToTarget' && /^(page|iframe)$/.test(Object(params.targetInfo).type)) {
      this.#sessions.add(session);
      if (this.#intercepts) this.#wire.send(session, INTERCEPT, { enabled: true });
    }
    if (method !== 'Page.fileChooserOpened') return false;
    const { backendNodeId, mode } = params;
    this.#needsOwn = backendNodeId === undefined;
    if (this.#needsOwn)
      this.#note(
        'The page wants the browser’s own file chooser. Do that again to open it, and work it with the mouse.',
      );
    else this.waiting = this.#chooser(sessionId, backendNodeId, mode === 'selectMultiple');
    return true;
  }

  #chooser(session: string | undefined, backendNodeId: unknown, takesSeveral: boolean): Chooser {
    const ask = (method: string, params: object) => this.#wire.ask(session, method, params, ANSWER_MS);
    return {
      takesSeveral,
      async address() {
        const { objectId } = Object(Object((await ask('DOM.resolveNode', { backendNodeId })).result).object);
        const { result } = await ask('Runtime.callFunctionOn', { objectId, functionDeclaration: ADDRESS });
        return z.string().safeParse(Object(Object(result).result).value).data;
      },
      choose: async (files) => {
        this.waiting = undefined;
        return !(await ask('DOM.setFileInputFiles', { files, backendNodeId })).error;
      },
    };
  }

  /** For the next action only. */
  letOwnOpen(): void {
    this.#needsOwn = true;
  }

  /** Notes it when the work leaves a new request waiting. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    const intercept = (enabled: boolean): void => {
      this.#intercepts = enabled;
      for (const session of this.#sessions) this.#wire.send(session, INTERCEPT, { enabled });
    };
    const earlier = this.waiting;
    intercept(!this.#needsOwn);
    this.#needsOwn = false;
    try {
      return await work();
    } finally {
      intercept(false);
      if (this.waiting && this.waiting !== earlier)
        this.#note('The page asks for a file. Give it with browser_attach, with no selector.');
    }
  }
}
