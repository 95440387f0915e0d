import { posix } from 'node:path';
import type { Target } from '../../../shared/actions/effects.ts';
import { Failure } from '../../../shared/problem.ts';
import type { Decider, RequestSource } from '../../approval/review/requests.ts';
import type { Files } from '../../files/files.ts';
import type { Programs } from '../../programs/programs.ts';
import { openWindows, type WindowFacts } from '../../screen/accessibility/windows.ts';
import { connectDisplay, type XConnection } from '../../screen/x11/connection.ts';
import { unlessAborted } from '../../util/waiting.ts';
import { type Action, isComputerCall, type ToolCall, type ToolContext } from '../tool.ts';
import { LocalFiles } from './addresses.ts';
import type { Browser } from './browser.ts';
import { byMouse } from './by-mouse.ts';
import { orAfter } from './deadline.ts';
import type { Keeper } from './keeper.ts';
import type { Tenant } from './owner.ts';
import { PageMemory } from './page-memory.ts';
import type { Tab } from './tab.ts';

/** One task's use of its desktop's browser. */
export class Visit implements RequestSource {
  readonly context: ToolContext;
  readonly files: Files;
  readonly localFiles: LocalFiles;
  readonly memory = new PageMemory();
  #x: Promise<XConnection> | undefined;
  readonly #keeper: Keeper;
  readonly #tenant: Tenant;

  constructor(
    context: ToolContext,
    keeper: Keeper,
    { files, programs }: { files: Files; programs: Programs },
  ) {
    const { reach } = context.desktop;
    this.context = context;
    this.files = files;
    this.localFiles = new LocalFiles(files, reach, context.dataFolder);
    this.#keeper = keeper;
    keeper.tenant = this.#tenant = { programs, workFolder: reach.workFolder, localFiles: this.localFiles };
    keeper.browser?.takeNotes();
  }

  get browser(): Browser | undefined {
    return this.#keeper.browser;
  }

  /** A path as the model gives it: from the work folder, unless it starts at the top or the home. */
  pathOf(given: string): string {
    const { home, workFolder } = this.context.desktop.reach;
    return posix.resolve(
      workFolder,
      given.replace(/^~(?=\/)/, () => home),
    );
  }

  accompany(call: ToolCall, action: Action): Action {
    if (call.opensChooser) this.browser?.choosers.letOwnOpen();
    const isOff = this.context.options.toolsOff.includes('browser');
    return isComputerCall(call) ? byMouse(action, () => (isOff ? undefined : this.browser)) : action;
  }

  decideWith(decider: Decider): void {
    this.#keeper.decider = decider;
  }

  /** Another Chromium may show the same page, so the window must be this one's too. */
  async holds({ url, window }: Target): Promise<boolean> {
    const browser = await this.#keeper.started();
    if (!browser || !/^https?:/.test(url ?? '')) return false;
    const alike = (await this.#windows()).filter(({ title }) => title === window);
    return alike.length > 0 && alike.every(({ pid }) => pid === browser.pid);
  }

  start(signal: AbortSignal): Promise<Browser> {
    return this.#keeper.start(signal);
  }

  async tab(signal: AbortSignal): Promise<Tab> {
    const browser = await unlessAborted(this.#keeper.started(), signal);
    const page = await browser?.activeTab(signal);
    if (browser && page) return { browser, page, localFiles: this.localFiles };
    throw new Failure(
      'The browser tools have no window open: it was closed, or they have not started it.',
      'Use browser_navigate.',
    );
  }

  /** The tab's window as the X server knows it, which is also where the accessibility reader gets its names. */
  async windowOf({ browser, page }: Tab): Promise<WindowFacts> {
    const [title, windows] = await Promise.all([browser.titleOf(page), this.#windows()]);
    const own = windows.filter(({ pid }) => pid === browser.pid);
    return own.find((each) => each.title.startsWith(title)) ?? own[0] ?? { program: 'Chromium', title };
  }

  async #windows(): Promise<WindowFacts[]> {
    this.#x ??= connectDisplay(this.context.desktop.address);
    return this.#x.then(openWindows).catch((error) => {
      this.#disconnect();
      throw error;
    });
  }

  #disconnect(): void {
    this.#x?.then((x) => x.close()).catch(() => {});
    this.#x = undefined;
  }

  /** The browser stays open for the person, and for the next task. */
  async leave(stopped: boolean): Promise<void> {
    this.#tenant.localFiles = undefined;
    this.#disconnect();
    const { browser } = this;
    if (stopped && this.#keeper.tenant === this.#tenant && browser?.downloads)
      await orAfter(browser.downloads.cancel(), 100, undefined);
  }
}
