import type { Page } from 'playwright-core';
import type { Target } from '../../../shared/actions/effects.ts';
import { Failure, messageOf } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import type { Decider, RequestSource } from '../../approval/review/requests.ts';
import type { Files } from '../../files/files.ts';
import type { Programs } from '../../programs/programs.ts';
import { openWindows } from '../../screen/accessibility/windows.ts';
import { connectDisplay } from '../../screen/x11/connection.ts';
import { sleep, unlessAborted } from '../../util/waiting.ts';
import { takeScreenshot } from '../computer/screenshot.ts';
import type { ActionResult, RunContext, ToolContext } from '../tool.ts';
import { LocalFiles } from './addresses.ts';
import type { Browser, OpenDialog, Tenant } from './browser.ts';
import { orAfter } from './deadline.ts';
import type { Keeper } from './keeper.ts';

const ANSWER_MS = 30_000;
const MOST_ALERTS = 3;
/** One request can lead to another, and on some pages that never ends. */
const MOST_HOLDS = 3;

export interface Tab {
  browser: Browser;
  page: Page;
}

/** Chromium's own words for a dialog and its buttons. */
export function dialogWords({ dialog }: OpenDialog): { message: string; accept: string } {
  return dialog.type() === 'beforeunload'
    ? { message: 'Leave site? Changes that you made may not be saved.', accept: 'Leave' }
    : { message: dialog.message(), accept: 'OK' };
}

export function dialogNotice(open: OpenDialog, redact = (text: string) => text): string {
  const { message, accept } = dialogWords(open);
  const type = open.dialog.type();
  const fill = type === 'prompt' ? 'Fill it with browser_type, selector "dialog". ' : '';
  const choices = type === 'alert' ? '"OK"' : `"${accept}" or "Cancel"`;
  return `A dialog is open: “${shorten(redact(message), 500)}” ${fill}Answer it with browser_click, text ${choices}.`;
}

/** One task's use of its desktop's browser. */
export class Visit implements RequestSource {
  readonly context: ToolContext;
  readonly files: Files;
  readonly localFiles: LocalFiles;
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

  decideWith(decider: Decider): void {
    this.#keeper.decider = decider;
  }

  /** Another Chromium may show the same page, so the window must be this one's too. */
  async holds({ url, window }: Target): Promise<boolean> {
    const browser = await this.#keeper.started();
    if (!browser || !/^https?:/.test(url ?? '')) return false;
    const x = await connectDisplay(this.context.desktop.address);
    try {
      const alike = (await openWindows(x)).filter(({ title }) => title === window);
      return alike.length > 0 && alike.every(({ pid }) => pid === browser.pid);
    } finally {
      x.close();
    }
  }

  start(signal: AbortSignal): Promise<Browser> {
    return this.#keeper.start(signal);
  }

  async tab(signal: AbortSignal): Promise<Tab> {
    const browser = await unlessAborted(this.#keeper.started(), signal);
    const page = await browser?.activeTab(signal);
    if (browser && page) return { browser, page };
    throw new Failure(
      'The browser tools have no window open: it was closed, or they have not started it.',
      'Use browser_navigate.',
    );
  }

  /** Waits for work on a page. Gives undefined when a dialog opens, since the page then answers nothing. */
  async untilDialog<T>(
    { browser, page }: Tab,
    work: Promise<T>,
    signal: AbortSignal,
  ): Promise<T | undefined> {
    const done = new AbortController();
    const watch = async (): Promise<undefined> => {
      const end = performance.now() + ANSWER_MS;
      while (!browser.dialogs.has(page)) {
        if (performance.now() > end)
          throw new Failure(
            'The page is not answering.',
            'Take a screenshot: a dialog of the browser’s may hold it up. Otherwise wait, or close its tab.',
          );
        await sleep(20, done.signal);
      }
      return undefined;
    };
    try {
      return await unlessAborted(Promise.race([work, watch()]), signal);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Failure) throw error;
      if (page.isClosed() || !browser.isConnected)
        throw new Failure('The tab was closed.', 'Use browser_list_tabs or browser_navigate.');
      const reason =
        messageOf(error)
          .split('\n')[0]
          ?.replace(/^\w+\.\w+: /, '') ?? '';
      throw new Failure(`The browser could not do it: ${reason}`, 'Read the page again.');
    } finally {
      done.abort();
    }
  }

  /** For work that needs the page to answer. */
  async ask<T extends object | string>(tab: Tab, work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const { browser, page } = tab;
    const answer = browser.dialogs.has(page) ? undefined : await this.untilDialog(tab, work(), signal);
    if (answer !== undefined) return answer;
    const open = browser.dialogs.get(page);
    throw new Failure(open ? dialogNotice(open) : 'A dialog interrupted it. Try again.');
  }

  /** Does something in a tab, waits for what it sets off, and says what came of it. */
  async perform(
    tab: Tab,
    work: () => Promise<string | undefined>,
    run: RunContext,
    { always = false } = {},
  ): Promise<ActionResult> {
    const { browser, page } = tab;
    const { signal } = run;
    const before = { tabs: browser.tabs, url: page.url() };
    // A form's next page often has the same address and title.
    let loaded = false;
    const onLoad = (): void => {
      loaded = true;
    };
    page.on('domcontentloaded', onLoad);
    try {
      const title = always ? undefined : await unlessAborted(browser.titleOf(page), signal);
      browser.activity.reset();
      signal.throwIfAborted();
      const said = await this.untilDialog(tab, work(), signal);
      const arrived = await this.#settle(tab, run);
      const lines = [said];
      for (const [index, each] of browser.tabs.entries()) {
        if (before.tabs.includes(each)) continue;
        lines.push(`Tab ${index} opened.`);
        await browser.show(each, signal);
      }
      if (page.isClosed()) lines.push('The tab closed.');
      if (!arrived)
        lines.push(browser.downloads?.count() ? 'A download is still running.' : 'It is still loading.');
      return await this.result(lines, run, always || loaded ? undefined : { page, url: before.url, title });
    } catch (error) {
      if (signal.aborted)
        void orAfter(
          browser.session(page).then((cdp) => cdp.send('Page.stopLoading')),
          1000,
          0,
        );
      throw error;
    } finally {
      page.off('domcontentloaded', onLoad);
    }
  }

  async #settle(tab: Tab, { signal, redact }: RunContext): Promise<boolean> {
    const { browser, page } = tab;
    // An alert in a tab behind can wait for ever, and holds up only its own tab.
    const earlier = new Set(browser.dialogs.keys());
    earlier.delete(page);
    const isOver = (): boolean =>
      !browser.isConnected || [...browser.dialogs.keys()].some((each) => !earlier.has(each));
    for (let alerts = 0; ; alerts++) {
      await this.untilDialog(tab, painted(page), signal);
      let arrived = true;
      for (let holds = 0; holds < MOST_HOLDS; holds++) {
        const quiet = await browser.activity.settle(() => isOver() || browser.hold.isHolding, signal);
        if (!browser.hold.isHolding) {
          arrived = quiet;
          break;
        }
        await unlessAborted(browser.hold.decided(), signal);
      }
      const dialog = browser.dialogs.get(page)?.dialog;
      // An alert offers no choice, so closing it decides nothing.
      if (dialog?.type() !== 'alert' || alerts === MOST_ALERTS) return arrived;
      browser.note(`The page showed an alert, now closed: “${shorten(redact(dialog.message()), 500)}”`);
      browser.forget(dialog);
      await unlessAborted(orAfter(dialog.dismiss(), ANSWER_MS, undefined), signal);
    }
  }

  /** Adds where the browser is now, unless that is where it `was`, and whatever has happened since the last result. */
  async result(
    lines: (string | undefined)[],
    { signal, redact }: RunContext,
    was?: { page: Page; url: string; title?: string },
    text?: string,
  ): Promise<ActionResult> {
    const { desktop, model } = this.context;
    const { browser } = this;
    const page = await browser?.activeTab(signal);
    const [title, picture] = await Promise.all([
      browser && page ? unlessAborted(browser.titleOf(page), signal) : '',
      takeScreenshot(desktop, model, signal),
    ]);
    const view = {
      type: 'page',
      title: shorten(redact(title), 120),
      url: redact(page?.url() ?? ''),
      text,
    } as const;
    let where = 'The browser is closed.';
    if (browser && page) {
      const { tabs } = browser;
      const which = tabs.length > 1 ? `Tab ${tabs.indexOf(page)}` : 'Page';
      const stayed = was?.page === page && was.url === page.url() && (was.title ?? title) === title;
      where = stayed ? '' : `${which}: “${view.title}” ${shorten(view.url, 300)}`;
    }
    const open = page && browser?.dialogs.get(page);
    const all = [...lines, ...(browser?.takeNotes() ?? []), where, open && dialogNotice(open, redact), text];
    return { content: [redact(all.filter(Boolean).join('\n')) || 'Done.'], picture, view };
  }

  /** The browser stays open for the person, and for the next task. */
  async leave(stopped: boolean): Promise<void> {
    this.#tenant.localFiles = undefined;
    const { browser } = this;
    if (stopped && this.#keeper.tenant === this.#tenant && browser?.downloads)
      await orAfter(browser.downloads.cancel(), 100, undefined);
  }
}

/** Waits until the page has handled its input and drawn the result. */
export function painted(page: Page): Promise<unknown> {
  const drawing = page.evaluate(
    () =>
      new Promise((resolve) => {
        requestAnimationFrame(() => requestAnimationFrame(resolve));
        // A hidden tab draws nothing.
        setTimeout(resolve, Reflect.get(Document.prototype, 'hidden', document) ? 0 : 300);
      }),
  );
  return orAfter(drawing, 1500, undefined);
}
