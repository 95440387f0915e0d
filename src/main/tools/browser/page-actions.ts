import { pathToFileURL } from 'node:url';
import type { Description } from '../../../shared/actions/actions.ts';
import { Failure, messageOf } from '../../../shared/problem.ts';
import { shorten, showInvisible } from '../../../shared/text.ts';
import { siteOf } from '../../approval/sites.ts';
import { unlessAborted } from '../../util/waiting.ts';
import { quoted } from '../computer/wording.ts';
import type { Action, ListedControl } from '../tool.ts';
import { pathOf, readAddress } from './addresses.ts';
import { contentText, excerpt, type Format, readContent } from './content.ts';
import { assertUsable, findAll } from './finding.ts';
import { listControls } from './listing.ts';
import { perform, report } from './outcome.ts';
import type { Piece } from './page/reading.ts';
import { WATCHED_LENGTH } from './page-memory.ts';
import { viewPdf } from './pdf-view.ts';
import { ask, dialogNotice, type Tab } from './tab.ts';
import type { Visit } from './visit.ts';

const LOAD_MS = 25_000;
/** What proxies answer for a bad certificate. */
const CERTIFICATE_STATUS = 526;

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
    if (reason.startsWith('ERR_CERT_'))
      return {
        said: `The browser does not trust the site’s certificate (${reason}).`,
        errorStatus: CERTIFICATE_STATUS,
      };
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
    return { browser, page, localFiles: visit.localFiles };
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
      const result = await perform(visit, tab, work, context, { names: true });
      if (result.view?.type === 'page') result.view.errorStatus = loaded.errorStatus;
      return result;
    },
  };
}

export const harmless = (title: string, summary: string, url?: string): Description => ({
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
  pages?: number[];
}

export function contentAction(
  visit: Visit,
  { selector, format, max_length, offset, pages }: ContentRequest,
): Action {
  const title = 'Read the page';
  const { localFiles } = visit;
  return {
    title,
    describe: async (signal) =>
      harmless(title, 'Read the page in the browser', (await visit.tab(signal)).page.url()),
    async run(context) {
      const tab = await visit.tab(context.signal);
      if (tab.browser.dialogs.has(tab.page)) return report(visit, [], context);
      const { redact, signal } = context;
      const pdf = await ask(
        tab,
        () => assertUsable(tab).then(async () => ({ bytes: await tab.browser.pdfs.of(tab) })),
        signal,
      );
      if (pdf.bytes) return viewPdf(visit, tab, pdf.bytes, pages && [pages[0] ?? 1, pages[1] ?? -1], signal);
      const limit = offset + max_length;
      const read = async (): Promise<{ whole: string; controls: ListedControl[] }> => {
        if (!selector && format === 'text') {
          const { lines, controls } = await visit.memory.read(tab, redact, Math.max(limit, WATCHED_LENGTH));
          return { whole: lines.join('\n'), controls };
        }
        const request = { scripts: tab.browser.scripts, localFiles, format, limit };
        const pieces: Piece[][] = [];
        for (const { frame, refs } of selector
          ? await findAll(tab, { selector })
          : [{ frame: tab.page.mainFrame(), refs: undefined }])
          pieces.push(await readContent(frame, refs, request), ['\n']);
        const controls = listControls(pieces.flat(), redact);
        tab.browser.scripts.noteTold(tab.page, controls);
        return { whole: contentText(pieces.flat(), redact), controls };
      };
      const { whole, controls } = await ask(tab, read, signal);
      const text = excerpt(whole, offset, max_length) || 'There is no text to read here. Take a screenshot.';
      return { ...(await report(visit, [], context, { news: () => text })), controls };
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
      if (!browser) return report(visit, [], context);
      const { signal, redact } = context;
      const active = await browser.activeTab(signal);
      const lines = browser.tabs.map(async (page, index) => {
        const name = shorten(redact(await browser.titleOf(page)), 80);
        return `${index}: “${name}” ${shorten(redact(page.url()), 200)}${page === active ? ' (in front)' : ''}`;
      });
      const text = (await unlessAborted(Promise.all(lines), signal)).join('\n');
      return report(visit, [], context, {
        was: active && { page: active, url: active.url() },
        news: () => text,
      });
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
      chosen = { browser, page, localFiles: visit.localFiles, url: page.url() };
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
        if (open) return report(visit, [], context);
      } else if (open) throw new Failure(dialogNotice(open));
      const work = async (): Promise<undefined> => {
        if (verb === 'Switch to') return;
        // As with the mouse, a page with unsaved work gets to ask first.
        const closed = new Promise((resolve) => page.once('close', resolve));
        await page.close({ runBeforeUnload: true });
        await closed;
      };
      return perform(visit, chosen, work, context, { names: true });
    },
  };
}
