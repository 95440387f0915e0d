import type { Frame, Page } from 'playwright-core';
import { shorten } from '../../../shared/text.ts';
import { sleep, unlessAborted } from '../../util/waiting.ts';
import type { ActionResult, RunContext } from '../tool.ts';
import { orAfter } from './deadline.ts';
import { BLANK } from './page-memory.ts';
import { pdfStart } from './pdf-view.ts';
import { dialogNotice, type Tab, untilDialog } from './tab.ts';
import type { Visit } from './visit.ts';

const MOST_ALERTS = 3;
/** One request can lead to another, and on some pages that never ends. */
const MOST_HOLDS = 3;
/** How long a page's timers and movement are waited for. */
const PAGE_MS = 1200;
/** A page that takes this much longer to answer is busy. */
const BUSY_MS = 1500;
const READ_MS = 5000;
/** Before it is said that nothing changed: an answer may be on its way from a worker, or by a route that cannot be seen. */
const SECOND_LOOK_MS = 150;
/** How long a blank page is given, in all and after its last script. */
const APP_MS = 10_000;
const APP_PAUSE_MS = 1000;

interface Options {
  /** Where the input went, if not to the tab's main frame. */
  frame?: Frame;
  /** Name the page even if it is the same. */
  names?: boolean;
  /** It was not meant to change the page, so there is no need to say that it has not. */
  quiet?: boolean;
}

/** Waits for what an action has set off. Gives false when something is still on its way. */
async function settle(tab: Tab, frames: Frame[], { signal, redact }: RunContext): Promise<boolean> {
  const { browser, page } = tab;
  const { activity, hold, scripts } = browser;
  // An alert in a tab behind can wait for ever, and holds up only its own tab.
  const earlier = new Set(browser.dialogs.keys());
  earlier.delete(page);
  const isOver = (): boolean =>
    !browser.isConnected || [...browser.dialogs.keys()].some((each) => !earlier.has(each));
  const rest = async (frame: Frame): Promise<boolean> => {
    const complaints = await orAfter(
      scripts.ask(frame, 'settle', PAGE_MS).catch(() => []),
      PAGE_MS + BUSY_MS,
      undefined,
    );
    for (const complaint of complaints ?? []) {
      activity.complaint = shorten(redact(complaint), 300);
      browser.note(activity.complaint);
    }
    return complaints !== undefined;
  };
  for (let [alerts, holds] = [0, 0]; ; ) {
    const mark = activity.ends;
    const answered = await untilDialog(tab, Promise.all(frames.map(rest)), signal);
    const state = await activity.settle(() => isOver() || hold.isHolding, signal);
    const dialog = browser.dialogs.get(page)?.dialog;
    if (hold.isHolding && holds++ < MOST_HOLDS) {
      await unlessAborted(hold.decided(), signal);
      activity.renewPatience();
    } else if (dialog?.type() === 'alert' && alerts++ < MOST_ALERTS) {
      // An alert offers no choice, so closing it decides nothing.
      browser.note(`The page showed an alert, now closed: “${shorten(redact(dialog.message()), 500)}”`);
      browser.forget(dialog);
      await unlessAborted(orAfter(dialog.dismiss(), READ_MS, undefined), signal);
    } else if (state !== 'quiet' || activity.ends === mark)
      return state !== 'on its way' && answered?.[0] !== false;
  }
}

/** Does something in a tab, waits for what it sets off, and says what came of it. */
export async function perform(
  visit: Visit,
  tab: Tab,
  work: () => Promise<string | undefined>,
  run: RunContext,
  { frame, names = false, quiet = false }: Options = {},
): Promise<ActionResult> {
  const { browser, page } = tab;
  const { signal } = run;
  const tabs = browser.tabs;
  const was = names
    ? undefined
    : { page, url: page.url(), title: await unlessAborted(browser.titleOf(page), signal) };
  const document = browser.scripts.loadedIn(page.mainFrame());
  const frames = [...new Set([page.mainFrame(), frame ?? page.mainFrame()])];
  async function act(): Promise<{ lines: (string | undefined)[]; arrived: boolean }> {
    await browser.networkEvents.turnOn();
    browser.activity.reset();
    signal.throwIfAborted();
    const lines = [await untilDialog(tab, work(), signal)];
    let arrived = await settle(tab, frames, run);
    for (const [index, each] of browser.tabs.entries()) {
      if (tabs.includes(each)) continue;
      lines.push(`Tab ${index} opened.`);
      await browser.show(each, signal);
      arrived &&= await settle({ ...tab, page: each }, [each.mainFrame()], run);
    }
    if (page.isClosed()) lines.push('The tab closed.');
    if (!arrived)
      lines.push(
        browser.downloads?.count() ? 'A download is still running.' : 'It is still loading, or busy.',
      );
    return { lines, arrived };
  }
  try {
    const { lines, arrived } = await browser.choosers.during(act);
    const isDull = (): boolean =>
      !quiet && lines.length === 1 && !browser.hasNotes && page.url() === was?.url;
    const news = async (front: Tab): Promise<string | undefined> => {
      if (!arrived && !browser.downloads?.count()) return undefined;
      const first = await newsOf(visit, front, run);
      if (first === BLANK) return firstWords(visit, front, run);
      if (first !== '' || !isDull()) return first;
      await sleep(SECOND_LOOK_MS, signal);
      const second = await newsOf(visit, front, run);
      return second === '' && isDull() ? 'Nothing changed in the page’s text.' : second;
    };
    // A form's next page often has the same address and title.
    const stayed = browser.scripts.loadedIn(page.mainFrame()) === document;
    const { errorStatus, complaint } = browser.activity;
    if (errorStatus && !names) lines.push(`The site answered with status ${errorStatus}.`);
    const result = await report(visit, lines, run, { was: stayed ? was : undefined, news });
    if (result.view?.type === 'page' && (errorStatus || complaint))
      Object.assign(result.view, { errorStatus, complaint });
    return result;
  } catch (error) {
    if (signal.aborted)
      void orAfter(
        browser.session(page).then((cdp) => cdp.send('Page.stopLoading')),
        1000,
        0,
      );
    throw error;
  }
}

/** Gives undefined for a page that cannot be read just now. */
async function newsOf(visit: Visit, tab: Tab, { signal, redact }: RunContext): Promise<string | undefined> {
  const { browser, page, localFiles } = tab;
  if (browser.dialogs.has(page)) return undefined;
  if (!(await localFiles.mayUse(page.url()))) return undefined;
  const read = async (): Promise<string> => {
    const [news, pdf] = await Promise.all([visit.memory.news(tab, redact), browser.pdfs.isShown(page)]);
    return pdf ? pdfStart(visit, tab, signal) : news;
  };
  return untilDialog(tab, orAfter(read(), READ_MS, undefined), signal);
}

/** An app's page stays blank for as long as it is fetching and starting its scripts. */
async function firstWords(visit: Visit, tab: Tab, run: RunContext): Promise<string | undefined> {
  const { activity, hold } = tab.browser;
  const start = performance.now();
  for (let now = start; now - start < APP_MS && !hold.isHolding; now = performance.now()) {
    if (!activity.isBusy && now - activity.scriptAt > APP_PAUSE_MS) break;
    await sleep(SECOND_LOOK_MS, run.signal);
    const news = await newsOf(visit, tab, run);
    if (news !== '') return news;
  }
  return BLANK;
}

interface Report {
  /** The page is not named if it is still this. */
  was?: { page: Page; url: string; title?: string };
  /** What to say of the page in front. */
  news?(front: Tab): Promise<string | undefined> | string;
}

/** Adds where the browser is now, and whatever has happened since the last result. */
export async function report(
  visit: Visit,
  lines: (string | undefined)[],
  { signal, redact }: RunContext,
  { was, news }: Report = {},
): Promise<ActionResult> {
  const { browser, localFiles } = visit;
  const page = await browser?.activeTab(signal);
  const [title, text] = await Promise.all([
    browser && page ? unlessAborted(browser.titleOf(page), signal) : '',
    browser && page && news?.({ browser, page, localFiles }),
  ]);
  const view = {
    type: 'page',
    title: shorten(redact(title), 120),
    url: redact(browser && page ? await unlessAborted(browser.addressOf(page), signal) : ''),
    text: text || undefined,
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
  return { content: [redact(all.filter(Boolean).join('\n')) || 'Done.'], view };
}
