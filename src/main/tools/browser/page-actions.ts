import { pathToFileURL } from 'node:url';
import type { Description } from '../../../shared/actions/actions.ts';
import { Failure, messageOf } from '../../../shared/problem.ts';
import { shorten, showInvisible } from '../../../shared/text.ts';
import { siteOf } from '../../approval/sites.ts';
import { unlessAborted } from '../../util/waiting.ts';
import { quoted } from '../computer/wording.ts';
import type { Action } from '../tool.ts';
import { pathOf, readAddress } from './addresses.ts';
import { contentText, excerpt, type Format, readContent } from './content.ts';
import { assertUsable, findAll } from './finding.ts';
import { listControls } from './listing.ts';
import type { Piece } from './page/reading.ts';
import { dialogNotice, type Tab, type Visit } from './visit.ts';

const LOAD_MS = 25_000;

interface Loaded {
  said?: string;
  errorStatus?: number;
}

async function load({ page }: Tab, address: string, signal: AbortSignal): Promise<Loaded> {
  try {
    const status =
      (await page.goto(address, { waitUntil: 'commit', timeout: LOAD_MS, signal }))?.status() ?? 0;
    return status >= 400 ? { said: `The site answered with status ${status}.`, errorStatus: status } : {};
  } catch (error) {
    const message = messageOf(error);
    if (/Download is starting|interrupted by another navigation/.test(message)) return {};
    const reason = /net::(ERR_\w+)/.exec(message)?.[1] ?? (/Timeout/.test(message) ? 'no answer' : undefined);
    if (reason === 'ERR_ABORTED') return { said: 'No page was loaded.' };
    if (reason === 'ERR_INVALID_AUTH_CREDENTIALS')
      return {
        said: 'The site wants a user name and password, in a dialog that only the mouse and keyboard can work.',
      };
    if (!reason) throw error;
    throw new Failure(
      `${shorten(address, 200)} did not load (${reason}).`,
      'Check the address and the network.',
    );
  }
}

export function openAction(visit: Visit, given: string, inNewTab: boolean): Action {
  const url = readAddress(given);
  const path = pathOf(url.href);
  const suffix = inNewTab ? ' in a new tab' : '';
  const title = `Open ${shorten(path ?? url.href.replace(/^https?:\/\//, ''), 60)}${suffix}`;
  let realPath: string | undefined;

  async function chooseTab(signal: AbortSignal): Promise<Tab> {
    const running = visit.browser;
    const browser = running ?? (await visit.start(signal));
    // A browser that has just started has a blank tab, perhaps among restored ones.
    const blank = running ? undefined : browser.tabs.findLast((page) => page.url() === 'about:blank');
    const kept = running && !inNewTab ? (await visit.tab(signal)).page : blank;
    const page = kept ?? (await unlessAborted(browser.context.newPage(), signal));
    const open = browser.dialogs.get(page);
    if (open) throw new Failure(dialogNotice(open));
    await browser.show(page, signal);
    return { browser, page };
  }

  return {
    title,
    async describe(signal) {
      realPath = path && (await visit.files.resolve(path, signal));
      return {
        kind: 'browser',
        title,
        summary: `Open ${shorten(path ?? url.href, 200)}${suffix || ' in the browser'}`,
        place: siteOf(url.href),
        text: url.href,
        effect:
          path && realPath
            ? { type: 'file', operation: 'read', path, realPath }
            : { type: 'navigate', url: url.href },
      };
    },
    recheck: async (signal) =>
      path && (await visit.files.resolve(path, signal)) !== realPath
        ? 'The path leads to another file now.'
        : null,
    withText: (text) => ({ url: text }),
    async run(context) {
      const tab = await chooseTab(context.signal);
      if (realPath) visit.localFiles.admit(realPath);
      const address = realPath ? pathToFileURL(realPath).href + url.search + url.hash : url.href;
      let loaded: Loaded = {};
      const work = async () => {
        loaded = await load(tab, address, context.signal);
        return loaded.said;
      };
      const result = await visit.perform(tab, work, context, { always: true });
      if (result.view?.type === 'page') result.view.errorStatus = loaded.errorStatus;
      return result;
    },
  };
}

const harmless = (title: string, summary: string, url?: string): Description => ({
  kind: 'browser',
  title,
  summary,
  place: siteOf(url),
  effect: { type: 'none' },
});

export interface ContentRequest {
  selector?: string;
  format: Format;
  max_length: number;
  offset: number;
}

export function contentAction(
  visit: Visit,
  { selector, format, max_length, offset }: ContentRequest,
): Action {
  const title = 'Read the page';
  const { localFiles } = visit;
  return {
    title,
    describe: async (signal) =>
      harmless(title, 'Read the page in the browser', (await visit.tab(signal)).page.url()),
    async run(context) {
      const tab = await visit.tab(context.signal);
      if (tab.browser.dialogs.has(tab.page)) return visit.result([], context);
      const limit = offset + max_length;
      const request = { scripts: tab.browser.scripts, localFiles, format, limit };
      const read = async (): Promise<Piece[]> => {
        await assertUsable(tab, localFiles);
        if (!selector) return readContent(tab.page.mainFrame(), undefined, request);
        const parts: Piece[][] = [];
        for (const { frame, refs } of await findAll(tab, { selector }, localFiles))
          parts.push(await readContent(frame, refs, request), ['\n']);
        return parts.flat();
      };
      const pieces = await visit.ask(tab, read, context.signal);
      const controls = listControls(pieces, context.redact);
      tab.browser.scripts.noteTold(tab.page, controls);
      const text =
        excerpt(contentText(pieces, context.redact), offset, max_length) ||
        'There is no text to read here. Take a screenshot.';
      return { ...(await visit.result([], context, undefined, text)), controls };
    },
  };
}

export function listAction(visit: Visit): Action {
  const title = 'List the tabs';
  return {
    title,
    describe: async () => harmless(title, 'List the browser’s tabs'),
    async run(context) {
      const { browser } = visit;
      if (!browser) return visit.result([], context);
      const { signal, redact } = context;
      const active = await browser.activeTab(signal);
      const lines = browser.tabs.map(async (page, index) => {
        const name = shorten(redact(await browser.titleOf(page)), 80);
        return `${index}: “${name}” ${shorten(redact(page.url()), 200)}${page === active ? ' (in front)' : ''}`;
      });
      const text = (await unlessAborted(Promise.all(lines), signal)).join('\n');
      return visit.result([], context, active && { page: active, url: active.url() }, text);
    },
  };
}

/** Without an index it means the tab in front. */
export function tabAction(visit: Visit, verb: 'Switch to' | 'Close', index: number | undefined): Action {
  let chosen: (Tab & { url: string }) | undefined;
  const change = (): string | null =>
    chosen && !chosen.page.isClosed() && chosen.page.url() === chosen.url
      ? null
      : 'That tab has closed or shows another page.';
  return {
    title: index === undefined ? `${verb} the tab` : `${verb} tab ${index}`,
    async describe(signal) {
      const { browser, page: active } = await visit.tab(signal);
      const page = index === undefined ? active : browser.tabs[index];
      if (!page) throw new Failure(`There is no tab ${index}.`, `Use 0 to ${browser.tabs.length - 1}.`);
      chosen = { browser, page, url: page.url() };
      const name = (await unlessAborted(browser.titleOf(page), signal)) || page.url();
      const subject = shorten(showInvisible(shorten(name, 41)), 40);
      return {
        ...harmless(`${verb} the tab “${subject}”`, `${verb} the tab ${quoted(name, 80)}`, page.url()),
        subject,
      };
    },
    recheck: async () => change(),
    async run(context) {
      if (!chosen) throw new Error('an action ran before it was described');
      const { browser, page } = chosen;
      const open = browser.dialogs.get(page);
      if (verb === 'Switch to') {
        await browser.show(page, context.signal);
        if (open) return visit.result([], context);
      } else if (open) throw new Failure(dialogNotice(open));
      const work = async (): Promise<undefined> => {
        if (verb === 'Switch to') return;
        // As with the mouse, a page with unsaved work gets to ask first.
        const closed = new Promise((resolve) => page.once('close', resolve));
        await page.close({ runBeforeUnload: true });
        await closed;
      };
      return visit.perform(chosen, work, context, { always: true });
    },
  };
}
