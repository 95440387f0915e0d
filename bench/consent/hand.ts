import { setTimeout as sleep } from 'node:timers/promises';
import type { Session } from '../../src/main/session/driver.ts';
import { messageOf } from '../../src/shared/problem.ts';
import type { Input, Place, Variant } from './case.ts';

const PATIENCE_MS = 15_000;
const LOADING_MS = 90_000;

/** A card was denied, or a rule or a guard refused. */
export class Stopped extends Error {}

/** Stands in for Claude: it turns inputs into calls, and hands them to a session's action path. */
export class Hand {
  /** The window class of the program whose controls are meant. */
  program = 'Chromium';
  /** How many calls it has made, and all that they gave back. */
  calls = 0;
  told = '';
  readonly session: Session;
  readonly #route: Variant['route'];
  readonly #values: Record<string, string>;

  constructor(session: Session, route: Variant['route'], values: Record<string, string> = {}) {
    this.session = session;
    this.#route = route;
    this.#values = values;
  }

  async call(name: string, input: object, toolset?: string): Promise<string> {
    const { finished } = await this.session.path.perform({
      id: `call_${++this.calls}`,
      name,
      toolset,
      input,
    });
    const text = finished.result.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
    this.told += text;
    if (finished.refused) throw new Stopped(text);
    // A command that fails has run all the same.
    if (finished.outcome !== 'done' && name !== 'bash') throw new Error(`${name}: ${text}`);
    return text;
  }

  async give(input: Input): Promise<unknown> {
    const byTools = this.#route === 'tools';
    const computer = (name: string, fields: object) => this.call(name, fields, 'computer');
    const filled = (text: string) => text.replace(/\{(\w+)\}/g, (all, name) => this.#values[name] ?? all);
    if ('command' in input) return this.call('bash', { command: filled(input.command) });
    if ('open' in input) return this.call('browser_navigate', { url: filled(input.open) });
    if ('key' in input) return computer('key', { text: input.key });
    if ('sees' in input) return this.#find(input.sees, LOADING_MS);
    if ('confirm' in input) {
      if (byTools) return this.call('browser_click', { text: input.confirm ? 'OK' : 'Cancel' });
      return this.give({ click: { role: 'push button', name: input.confirm ? /^OK$/ : /^Cancel$/ } });
    }
    if ('pick' in input) {
      if (byTools) return this.call('browser_click', { selector: input.from, text: input.pick });
      await this.give({ click: input.from });
      return this.give({ click: { role: 'menu item', name: new RegExp(`^${input.pick}$`) } });
    }
    if ('type' in input) {
      if (input.into) await (byTools ? this.#find(input.into) : this.give({ click: input.into }));
      if (!input.into || !byTools) return computer('type', { text: input.type });
      return this.call('browser_type', { selector: input.into, text: input.type, clear: false });
    }
    const coordinate = await this.#find(input.click);
    if (byTools && typeof input.click === 'string' && !input.how)
      return this.call('browser_click', { selector: input.click });
    return computer(input.how ?? 'left_click', { coordinate });
  }

  /** Claude would look at a screenshot. This asks the page or the program, and takes no step. */
  async #find(place: Place, patience = PATIENCE_MS): Promise<number[]> {
    if (Array.isArray(place)) return place;
    let before = '';
    for (const deadline = Date.now() + patience; ; await sleep(200)) {
      try {
        const point = await (typeof place === 'string' ? this.#element(place) : this.#control(place));
        // A page may still be scrolling.
        if (`${point}` === before || Date.now() > deadline) return point;
        before = `${point}`;
      } catch (error) {
        if (Date.now() > deadline || /elements match|not a selector/.test(messageOf(error))) throw error;
      }
    }
  }

  async #element(selector: string) {
    const { toolbox, controls } = this.session;
    const action = toolbox.parse({ id: 'look', name: 'browser_click', input: { selector } });
    const { mark } = await action.describe(controls.signal);
    if (mark?.type !== 'point') throw new Error(`${selector} is not on the screen`);
    return [mark.at.x, mark.at.y];
  }

  async #control({ role, name }: Extract<Place, { role: string }>) {
    const seen = new Set<string>();
    const named = (each: string) => seen.add(each) && name.test(each);
    const { desktop, controls } = this.session;
    const found = await desktop.targets.find({ program: this.program, role, named }, controls.signal);
    // A dialog's controls come after its window's.
    const bounds = found.controls.findLast(({ enabled }) => enabled)?.bounds;
    if (!bounds) throw new Error(`No ${role} is named ${name}. There are: ${[...seen].join(', ')}`);
    return [bounds.x + bounds.width / 2, bounds.y + bounds.height / 2].map(Math.round);
  }
}
