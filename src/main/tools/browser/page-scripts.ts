import type { ElementHandle, Frame, JSHandle, Page } from 'playwright-core';
import type { Listed } from '../../../shared/actions/actions.ts';
import { inTurn } from '../../util/waiting.ts';
import type { ListedControl } from '../tool.ts';
import { orAfter } from './deadline.ts';
import { type PageScript, SCRIPT_SOURCE } from './page/script.ts';

/** A frame that has not loaded, or is busy, must not hold up the rest of its page. */
const FRAME_MS = 3000;

/** Each document's helpers. Refs count up across all of them, so an old ref never means a new element. */
export class PageScripts {
  readonly #scripts = new WeakMap<Frame, JSHandle<PageScript>>();
  /** What the model was last told of each ref, for as long as the page's document lasts. */
  readonly #told = new WeakMap<object, Map<number, ListedControl>>();
  readonly #oneAtATime = inTurn();
  #next = 1;

  async of(frame: Frame): Promise<JSHandle<PageScript>> {
    const known = this.#scripts.get(frame);
    // A handle dies with its document.
    if (known && (await known.evaluate(() => true).catch(() => false))) return known;
    const script = await frame.evaluateHandle<PageScript>(SCRIPT_SOURCE);
    this.#scripts.set(frame, script);
    return script;
  }

  /** Runs work that may hand out refs. Gives undefined for an inner frame that does not answer. */
  async numbering<T>(
    frame: Frame,
    work: (script: JSHandle<PageScript>) => Promise<T>,
  ): Promise<T | undefined> {
    const patient = <R>(job: Promise<R>) => (frame.parentFrame() ? orAfter(job, FRAME_MS, undefined) : job);
    const script = await patient(this.of(frame));
    if (!script) return undefined;
    const count = async (): Promise<T> => {
      await script.evaluate(({ reading }, next) => void Object.assign(reading.counter, { next }), this.#next);
      const result = await work(script);
      this.#next = Math.max(this.#next, await script.evaluate(({ reading }) => reading.counter.next));
      return result;
    };
    if (!frame.parentFrame()) return count();
    return this.#oneAtATime(() => patient(count()));
  }

  noteTold(page: Page, controls: readonly ListedControl[]): void {
    for (const control of controls) this.#toldOf(page).set(control.ref, control);
  }

  toldAs(page: Page, ref: number): Listed | null {
    const told = this.#toldOf(page).get(ref);
    return told ? { kind: told.kind, name: told.name, row: (told.needsRow && told.row) || undefined } : null;
  }

  #toldOf(page: Page): Map<number, ListedControl> {
    const document = this.#scripts.get(page.mainFrame()) ?? page;
    const told = this.#told.get(document) ?? new Map();
    this.#told.set(document, told);
    return told;
  }

  async element(frame: Frame, ref: number): Promise<ElementHandle<Element> | undefined> {
    const script = await this.of(frame);
    const handle = await script.evaluateHandle(({ dom, reading }, wanted) => {
      const element = reading.element(wanted);
      return element && dom.original(element);
    }, ref);
    return (handle.asElement() as ElementHandle<Element> | null) ?? undefined;
  }
}
