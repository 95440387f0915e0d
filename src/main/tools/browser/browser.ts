import type { BrowserContext, CDPSession, Dialog, Page } from 'playwright-core';
import { Failure, messageOf } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import type { Decider } from '../../approval/review/requests.ts';
import type { Programs } from '../../programs/programs.ts';
import { unlessAborted } from '../../util/waiting.ts';
import { Activity, NEW_TAB } from './activity.ts';
import type { LocalFiles } from './addresses.ts';
import { Choosers } from './choosers.ts';
import { orAfter } from './deadline.ts';
import { watchDownloads } from './downloads.ts';
import { freeProfile, type LaunchPlan } from './launch.ts';
import { PageScripts } from './page-scripts.ts';
import { PDF_PATTERN, Pdfs } from './pdfs.ts';
import { type Message, pipeTransport, wakeTabs } from './pipe.ts';
import { loadChromium } from './playwright.ts';
import { HELD_PATTERNS, RequestHold } from './request-hold.ts';
import { Wire } from './wire.ts';

const START_MS = 45_000;
const RELOAD_MS = 10_000;
const PROBE_MS = 2000;
const MOST_NOTES = 10;

/** The task that has the browser, or had it last. */
export interface Tenant {
  programs: Programs;
  workFolder: string;
  /** Unset once the task has ended, when the browser is the person's to use. */
  localFiles?: LocalFiles;
}

export interface Owner {
  tenant: Tenant;
  /** Unset where no session has watched, and all is sent. */
  decider: Decider | undefined;
}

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
  readonly scripts = new PageScripts();
  readonly pdfs = new Pdfs(this.scripts);
  readonly dialogs = new Map<Page, OpenDialog>();
  /** Its process, as the desktop numbers it. */
  pid: number | undefined;
  downloads: Awaited<ReturnType<typeof watchDownloads>> | undefined;
  readonly #sessions = new WeakMap<Page, Promise<CDPSession>>();
  #notes: string[] = [];
  #current: Page | undefined;

  private constructor(
    context: BrowserContext,
    { activity, hold, choosers }: Pick<Browser, 'activity' | 'hold' | 'choosers'>,
    owner: Owner,
  ) {
    this.choosers = choosers;
    this.hold = hold;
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
      const chromium = await loadChromium();
      const activity = new Activity();
      let listeners: { takes(message: Message): boolean }[] = [];
      const transport = pipeTransport(input, output, (message) => {
        if (message.method) activity.see(message.method, message.params ?? {});
        return listeners.some((listener) => listener.takes(message));
      });
      void program.exited.then(() => transport.close());
      if (replaced) await wakeTabs(transport);
      if (output.destroyed) throw new Error('it ended at once');
      const wire = new Wire(transport);
      const hold = new RequestHold(wire, owner);
      let browser: Browser | undefined;
      const choosers = new Choosers(wire, (text) => browser?.note(text));
      listeners = [wire, choosers, hold];
      // Naming artifactsDir, where nothing is written, saves Playwright making a temporary folder.
      const options = { noDefaults: true, artifactsDir: profile, timeout: START_MS };
      const connection = await chromium.connectOverCDP(transport, options);
      const [context] = connection.contexts();
      if (!context) throw new Error('it has no window');
      browser = new Browser(context, { activity, hold, choosers }, owner);
      await browser.#equip(await connection.newBrowserCDPSession(), profile);
      if (browser.tabs.length === 0) await context.waitForEvent('page', { timeout: START_MS });
      if (replaced) browser.note('The Chromium that was open has been restarted, with its tabs.');
      return browser;
    }
    try {
      return await unlessAborted(connect(), AbortSignal.any([stop, AbortSignal.timeout(START_MS)]));
    } catch (error) {
      program.kill();
      stop.throwIfAborted();
      const reason = said.split('\n').findLast((line) => /FATAL|sandbox|display/i.test(line));
      throw new Failure(
        `The browser did not start (${shorten(reason ?? messageOf(error), 300)}).`,
        'Try once more, or open a browser with the mouse.',
      );
    }
  }

  async #equip(cdp: CDPSession, profile: string): Promise<void> {
    cdp.on('Fetch.requestPaused', async (paused) => {
      const { requestId, request, resourceType } = paused;
      if (paused.responseStatusCode || paused.responseErrorReason) return this.pdfs.answered(cdp, paused);
      if (!request.url.startsWith('file:')) return this.hold.paused(cdp, paused);
      const allowed = (await this.#owner.tenant.localFiles?.allows(request.url)) ?? true;
      if (!allowed && resourceType === 'Document')
        this.note(`${shorten(request.url, 200)} was not loaded: open such a file with browser_navigate.`);
      const answer = allowed
        ? cdp.send('Fetch.continueRequest', { requestId })
        : cdp.send('Fetch.failRequest', { requestId, errorReason: 'AccessDenied' });
      // The tab may have gone meanwhile.
      await answer.catch(() => {});
    });
    await cdp.send('Fetch.enable', { patterns: [{ urlPattern: 'file:*' }, ...HELD_PATTERNS, PDF_PATTERN] });
    // Chromium holds nothing for a page that it loaded before that, in its first moments.
    const early = this.tabs.filter((page) => /^https?:/.test(page.url()));
    await Promise.allSettled(
      early.map((page) => page.reload({ waitUntil: 'domcontentloaded', timeout: RELOAD_MS })),
    );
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
    const session = this.#sessions.get(page) ?? this.context.newCDPSession(page);
    this.#sessions.set(page, session);
    return session;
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
