import type { BrowserContext, CDPSession, Dialog, Page } from 'playwright-core';
import { Failure, messageOf } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { sleep, unlessAborted } from '../../util/waiting.ts';
import { type Activity, NEW_TAB } from './activity.ts';
import type { Choosers } from './choosers.ts';
import { orAfter } from './deadline.ts';
import { watchDownloads } from './downloads.ts';
import { freeProfile, type LaunchPlan } from './launch.ts';
import { Link } from './link.ts';
import type { NetworkEvents } from './network-events.ts';
import type { Owner } from './owner.ts';
import type { PageScripts } from './page-scripts.ts';
import type { Pdfs } from './pdfs.ts';
import { loadChromium } from './playwright.ts';
import type { RequestHold } from './request-hold.ts';

const START_MS = 45_000;
const RESTORE_MS = 10_000;
const PROBE_MS = 2000;
const MOST_NOTES = 10;

export interface OpenDialog {
  dialog: Dialog;
  /** Of the frame that opened it. */
  url: string;
  /** What has been typed for a prompt. */
  reply?: string;
}

/** One running Chromium. It outlives its task, since closing the pipe would close its windows. */
export class Browser {
  readonly #owner: Owner;
  readonly activity: Activity;
  readonly context: BrowserContext;
  readonly choosers: Choosers;
  readonly hold: RequestHold;
  readonly scripts: PageScripts;
  readonly pdfs: Pdfs;
  readonly networkEvents: NetworkEvents;
  /** Resolves once its process has gone. */
  readonly ended: Promise<unknown>;
  readonly dialogs = new Map<Page, OpenDialog>();
  /** These answer nothing until they are loaded again. */
  readonly crashed = new WeakSet<Page>();
  /** Its process, as the desktop numbers it. */
  pid: number | undefined;
  downloads: Awaited<ReturnType<typeof watchDownloads>> | undefined;
  readonly #sessions = new WeakMap<Page, Promise<CDPSession>>();
  #notes: string[] = [];
  #current: Page | undefined;

  private constructor(context: BrowserContext, link: Link, owner: Owner, ended: Promise<unknown>) {
    const { activity } = link;
    this.ended = ended;
    this.choosers = link.choosers;
    this.hold = link.hold;
    this.scripts = link.scripts;
    this.pdfs = link.pdfs;
    this.networkEvents = link.networkEvents;
    this.context = context;
    this.activity = activity;
    this.#owner = owner;
    // With a listener, Playwright leaves a dialog on the screen, where the mouse can answer it too.
    context.on('dialog', (dialog) => {
      const page = dialog.page();
      if (page) this.dialogs.set(page, { dialog, url: activity.dialogAddress });
    });
    context.on('dialogclosed', (dialog) => this.forget(dialog));
    context.on('page', (page) => {
      activity.end(NEW_TAB);
      page.on('close', () => this.dialogs.delete(page));
    });
  }

  static async start({ command, profile }: LaunchPlan, owner: Owner, stop: AbortSignal): Promise<Browser> {
    const { tenant } = owner;
    const replaced = await freeProfile(tenant.programs, profile, stop);
    const program = await tenant.programs.spawn(command, { pipes: 2, env: { ACCESSIBILITY_ENABLED: '1' } });
    let said = '';
    program.stdout.resume();
    program.stderr.on('data', (chunk) => {
      said = (said + chunk).slice(-2000);
    });
    async function connect(): Promise<Browser> {
      const [input, output] = program.pipes;
      if (!input || !output) throw new Error('it was given no pipe');
      let browser: Browser | undefined;
      const link = new Link(input, output, owner, START_MS, (text) => browser?.note(text));
      void program.exited.then(() => link.transport.close());
      const chromium = await loadChromium();
      if (!(await link.isGateOpen())) throw new Error('it ended at once, or would not hold requests');
      // Naming artifactsDir, where nothing is written, saves Playwright making a temporary folder.
      const options = { noDefaults: true, artifactsDir: profile, timeout: START_MS };
      const connection = await chromium.connectOverCDP(link.transport, options);
      const [context] = connection.contexts();
      if (!context) throw new Error('it has no profile');
      browser = new Browser(context, link, owner, program.exited);
      await browser.#equip(await connection.newBrowserCDPSession(), profile);
      // Only now can all that a page sends be held. The first window brings back any old tabs.
      const blank = await context.newPage();
      link.quitWithLastTab();
      if (replaced) {
        const count = await link.wakeTabs();
        // One that came later would be taken for a tab that the first action has opened.
        const end = performance.now() + RESTORE_MS;
        while (browser.tabs.length < count && performance.now() < end) await sleep(25, stop);
        await blank.bringToFront();
        browser.note('The Chromium that was open has been restarted, with its tabs.');
      }
      return browser;
    }
    try {
      return await unlessAborted(connect(), AbortSignal.any([stop, AbortSignal.timeout(START_MS)]));
    } catch (error) {
      program.kill();
      stop.throwIfAborted();
      const reason = said.split('\n').findLast((line) => /FATAL|sandbox|\bdisplay\b/i.test(line));
      throw new Failure(
        `The browser did not start (${shorten(reason ?? messageOf(error), 300)}).`,
        'Try once more, or open a browser with the mouse.',
      );
    }
  }

  async #equip(cdp: CDPSession, profile: string): Promise<void> {
    this.downloads = await watchDownloads({
      cdp,
      profile,
      activity: this.activity,
      destination: () => this.#owner.tenant,
      note: (text) => this.note(text),
    });
    const { processInfo } = await cdp.send('SystemInfo.getProcessInfo');
    this.pid = processInfo.find(({ type }) => type === 'browser')?.id;
  }

  get isConnected(): boolean {
    return this.context.browser()?.isConnected() ?? false;
  }

  /** In the order in which they were first seen. */
  get tabs(): Page[] {
    return this.isConnected ? this.context.pages() : [];
  }

  /** Keeps something for the next result to tell. */
  note(text: string): void {
    this.#notes = [...this.#notes, text].slice(-MOST_NOTES);
  }

  get hasNotes(): boolean {
    return this.#notes.length > 0;
  }

  takeNotes(): string[] {
    return this.#notes.splice(0);
  }

  forget(dialog: Dialog): void {
    for (const [page, open] of this.dialogs) if (open.dialog === dialog) this.dialogs.delete(page);
  }

  session(page: Page): Promise<CDPSession> {
    const session = this.#sessions.get(page) ?? this.#openSession(page);
    this.#sessions.set(page, session);
    return session;
  }

  async #openSession(page: Page): Promise<CDPSession> {
    const cdp = await this.context.newCDPSession(page);
    cdp.on('Inspector.targetCrashed', () => this.crashed.add(page));
    cdp.on('Inspector.targetReloadedAfterCrash', () => this.crashed.delete(page));
    return cdp;
  }

  /** The browser knows this even while the page is busy or held up by a dialog. */
  async #entryOf(page: Page): Promise<{ title: string; url: string } | undefined> {
    const asking = this.session(page).then((cdp) => cdp.send('Page.getNavigationHistory'));
    const history = await orAfter(asking, PROBE_MS, undefined);
    return history?.entries[history.currentIndex];
  }

  async titleOf(page: Page): Promise<string> {
    return (await this.#entryOf(page))?.title ?? '';
  }

  /** As in the address bar. */
  async addressOf(page: Page): Promise<string> {
    return page.url().startsWith('chrome-error:') ? ((await this.#entryOf(page))?.url ?? '') : page.url();
  }

  /** The tab in front, whoever put it there: these tools, the mouse or the person. */
  async activeTab(signal: AbortSignal): Promise<Page | undefined> {
    const [HIDDEN, SILENT, SHOWN, FOCUSED] = [0, 1, 2, 3];
    const standing = async (page: Page): Promise<number> => {
      if (this.dialogs.has(page))
        return page === this.#current || this.dialogs.get(page)?.dialog.type() !== 'alert' ? FOCUSED : SILENT;
      const asking = page.evaluate(() =>
        // An image's name can hide the document's own members.
        Reflect.get(Document.prototype, 'hidden', document)
          ? 0
          : Document.prototype.hasFocus.call(document)
            ? 3
            : 2,
      );
      const answer = await unlessAborted(orAfter(asking, PROBE_MS, SILENT), signal);
      return answer === SILENT && page === this.#current ? SHOWN - 0.5 : answer;
    };
    if (this.tabs.length === 1) {
      this.#current = this.tabs[0];
      return this.#current;
    }
    const last = this.tabs.find((page) => page === this.#current);
    const own = last ? await standing(last) : HIDDEN;
    if (own === FOCUSED) return last;
    const others = this.tabs.filter((page) => page !== last);
    const standings = await Promise.all(others.map(standing));
    const best = Math.max(...standings);
    this.#current = last && own >= best ? last : others[standings.lastIndexOf(best)];
    return this.#current;
  }

  async show(page: Page, signal: AbortSignal): Promise<void> {
    this.#current = page;
    await unlessAborted(orAfter(page.bringToFront(), PROBE_MS, undefined), signal);
  }
}
