import type { ElementHandle, Frame, JSHandle, Page } from 'playwright-core';
import type { Listed } from '../../../shared/actions/actions.ts';
import { inTurn } from '../../util/waiting.ts';
import type { ListedControl } from '../tool.ts';
import { orAfter } from './deadline.ts';
import { KIT_SOURCE, type Kit } from './page/kit.ts';

/** A frame that has not loaded, or is busy, must not hold up the rest of its page. */
const FRAME_MS = 3000;

/** Each document's helpers. Refs count up across all of them, so an old ref never means a new element. */
export class Kits {
  readonly #kits = new WeakMap<Frame, JSHandle<Kit>>();
  /** What the model was last told of each ref, for as long as the page's document lasts. */
  readonly #told = new WeakMap<object, Map<number, ListedControl>>();
  readonly #oneAtATime = inTurn();
  #next = 1;

  async of(frame: Frame): Promise<JSHandle<Kit>> {
    const known = this.#kits.get(frame);
    // A handle dies with its document.
    if (known && (await known.evaluate(() => true).catch(() => false))) return known;
    const kit = await frame.evaluateHandle<Kit>(KIT_SOURCE);
    this.#kits.set(frame, kit);
    return kit;
  }

  /** Runs work that may hand out refs. Gives undefined for an inner frame that does not answer. */
  async numbering<T>(frame: Frame, work: (kit: JSHandle<Kit>) => Promise<T>): Promise<T | undefined> {
    const patient = <R>(job: Promise<R>) => (frame.parentFrame() ? orAfter(job, FRAME_MS, undefined) : job);
    const kit = await patient(this.of(frame));
    if (!kit) return undefined;
    const count = async (): Promise<T> => {
      await kit.evaluate(({ reading }, next) => void Object.assign(reading.counter, { next }), this.#next);
      const result = await work(kit);
      this.#next = Math.max(this.#next, await kit.evaluate(({ reading }) => reading.counter.next));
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
    const document = this.#kits.get(page.mainFrame()) ?? page;
    const told = this.#told.get(document) ?? new Map();
    this.#told.set(document, told);
    return told;
  }

  async element(frame: Frame, ref: number): Promise<ElementHandle<Element> | undefined> {
    const kit = await this.of(frame);
    const handle = await kit.evaluateHandle(({ dom, reading }, wanted) => {
      const element = reading.element(wanted);
      return element && dom.original(element);
    }, ref);
    return (handle.asElement() as ElementHandle<Element> | null) ?? undefined;
  }
}
