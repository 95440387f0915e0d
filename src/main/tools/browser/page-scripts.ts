import type { Frame, JSHandle, Page } from 'playwright-core';
import type { Listed } from '../../../shared/actions/actions.ts';
import { inTurn } from '../../util/waiting.ts';
import type { ListedControl } from '../tool.ts';
import { orAfter } from './deadline.ts';
import { type Commands, type PageScript, SCRIPT_SOURCE } from './page/script.ts';

/** A frame that has not loaded, or is busy, must not hold up the rest of its page. */
const FRAME_MS = 3000;

type Answer<Name extends keyof Commands> = Awaited<ReturnType<Commands[Name]>>;

/** What is kept for as long as one document lasts. */
export class Loaded {
  readonly script: Promise<JSHandle<PageScript>>;
  /** The inner frames, by their elements' refs. */
  readonly frames = new Map<number, Frame>();
  /** The refs of controls that the page has drawn anew, each with the one that now has its place. */
  readonly successors = new Map<number, number>();
  /** What the model was last told of each ref. */
  readonly told = new Map<number, ListedControl>();

  constructor(frame: Frame) {
    this.script = frame.evaluateHandle<PageScript>(SCRIPT_SOURCE);
  }
}

/** Each document's helpers. Refs count up across all of them, so an old ref never means a new element. */
export class PageScripts {
  readonly #loaded = new WeakMap<Frame, Loaded>();
  readonly #oneAtATime = inTurn();
  #next = 1;

  /** The document that last answered in a frame. */
  loadedIn(frame: Frame): Loaded | undefined {
    return this.#loaded.get(frame);
  }

  async #use<T>(
    frame: Frame,
    work: (script: JSHandle<PageScript>) => Promise<T>,
    mayRenew = true,
  ): Promise<T> {
    const loaded = this.#loaded.get(frame) ?? new Loaded(frame);
    this.#loaded.set(frame, loaded);
    try {
      return await work(await loaded.script);
    } catch (error) {
      // A handle dies with its document.
      if (await loaded.script.then((script) => script.evaluate(() => true)).catch(() => false)) throw error;
      if (this.#loaded.get(frame) === loaded) this.#loaded.delete(frame);
      if (!mayRenew) throw error;
      return this.#use(frame, work, false);
    }
  }

  async ask<Name extends keyof Commands>(
    frame: Frame,
    name: Name,
    ...given: Parameters<Commands[Name]>
  ): Promise<Answer<Name>> {
    const answer = await this.#use(frame, (script) =>
      script.evaluate(({ run }, call) => run(...call), [name, given, this.#next] as [
        string,
        unknown[],
        number,
      ]),
    );
    const { value, next } = JSON.parse(answer);
    this.#next = Math.max(this.#next, next);
    return value;
  }

  /** For a command that goes to several frames at once. Gives undefined for an inner one that does not answer. */
  askInTurn<Name extends keyof Commands>(
    frame: Frame,
    name: Name,
    ...given: Parameters<Commands[Name]>
  ): Promise<Answer<Name> | undefined> {
    const ask = () => this.ask(frame, name, ...given);
    return frame.parentFrame() ? this.#oneAtATime(() => orAfter(ask(), FRAME_MS, undefined)) : ask();
  }

  async innerFrame(outer: Frame, ref: number): Promise<Frame | undefined> {
    const frames = this.#loaded.get(outer)?.frames;
    const known = frames?.get(ref);
    if (known && !known.isDetached()) return known;
    const handle = await this.#use(outer, (script) =>
      script.evaluateHandle(({ element }, ref) => element(ref), ref),
    );
    const inner = await handle.asElement()?.contentFrame();
    if (inner) frames?.set(ref, inner);
    return inner ?? undefined;
  }

  noteTold(page: Page, controls: readonly ListedControl[]): void {
    const told = this.loadedIn(page.mainFrame())?.told;
    for (const control of controls) told?.set(control.ref, control);
  }

  toldAs(page: Page, ref: number): Listed | null {
    const told = this.loadedIn(page.mainFrame())?.told.get(ref);
    return told ? { kind: told.kind, name: told.name, row: (told.needsRow && told.row) || undefined } : null;
  }

  /** The ref that stands today for what this one was given for. */
  latest(page: Page, ref: number): number {
    const successors = this.loadedIn(page.mainFrame())?.successors;
    const seen = new Set<number>();
    let latest = ref;
    while (successors?.has(latest) && !seen.has(latest)) {
      seen.add(latest);
      latest = successors.get(latest) ?? latest;
    }
    return latest;
  }
}
