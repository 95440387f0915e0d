import { createInterface } from 'node:readline';
import type { Decider } from '../../approval/review/requests.ts';
import { LISTEN, STARTED } from '../../sandbox/browser-bell.ts';
import { unlessAborted } from '../../util/waiting.ts';
import { Browser } from './browser.ts';
import { orAfter } from './deadline.ts';
import type { LaunchPlan } from './launch.ts';
import type { Owner, Tenant } from './owner.ts';

const QUIT_MS = 10_000;

/** Keeps one desktop's browser, from task to task and between them, and starts it for whoever wants it. */
export class Keeper implements Owner {
  tenant: Tenant;
  decider: Decider | undefined;
  plan: LaunchPlan;
  #browser: Browser | undefined;
  #starting: Promise<Browser> | undefined;
  #listening: Promise<unknown> | undefined;

  constructor(plan: LaunchPlan, tenant: Tenant) {
    this.plan = plan;
    this.tenant = tenant;
  }

  get browser(): Browser | undefined {
    return this.#browser?.tabs.length ? this.#browser : undefined;
  }

  /** Its window shows a moment before its start has ended. */
  async started(): Promise<Browser | undefined> {
    await this.#starting?.catch(() => {});
    return this.browser;
  }

  async start(signal: AbortSignal): Promise<Browser> {
    // One that has lost its last tab is still quitting, and must not be taken for one with tabs to bring back.
    this.#starting ??= orAfter(Promise.resolve(this.#browser?.ended), QUIT_MS, undefined)
      .then(() => Browser.start(this.plan, this, signal))
      .then((browser) => (this.#browser = browser))
      .finally(() => (this.#starting = undefined));
    return unlessAborted(this.#starting, signal);
  }

  /** From now on, and for as long as the private desktop lasts, its launcher and commands get this browser. */
  async answerLauncher(): Promise<void> {
    this.#listening ??= this.#listen().catch(() => (this.#listening = undefined));
    await this.#listening;
  }

  async #listen(): Promise<void> {
    const bell = await this.tenant.programs.spawn(['sh', '-c', LISTEN], { cwd: '/' });
    bell.stderr.resume();
    const rings = createInterface(bell.stdout)[Symbol.asyncIterator]();
    if ((await rings.next()).done) throw new Error('it could not listen');
    const answer = async (): Promise<void> => {
      for await (const count of rings) bell.stdin.write(`${await this.#launch(count !== '0')}\n`);
    };
    answer().catch(() => bell.kill());
    // A task may have ended it along with its own programs.
    void bell.exited.then(() => {
      this.#listening = undefined;
      return this.answerLauncher();
    });
  }

  async #launch(hasAddresses: boolean): Promise<string> {
    if (await this.started()) return 'running';
    const browser = await this.start(new AbortController().signal).catch(() => undefined);
    if (!browser) return 'failed';
    const blank = browser.tabs.findLast((page) => page.url() === 'about:blank');
    if (hasAddresses)
      browser.context.once(
        'page',
        () => void (blank?.url() === 'about:blank' && blank.close().catch(() => {})),
      );
    return STARTED;
  }
}
