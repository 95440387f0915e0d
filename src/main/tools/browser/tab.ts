import type { Page } from 'playwright-core';
import { Failure, messageOf } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { sleep, unlessAborted } from '../../util/waiting.ts';
import type { LocalFiles } from './addresses.ts';
import type { Browser, OpenDialog } from './browser.ts';

const ANSWER_MS = 30_000;

export interface Tab {
  browser: Browser;
  page: Page;
  localFiles: LocalFiles;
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

/** Waits for work on a page. Gives undefined when a dialog opens, since the page then answers nothing. */
export async function untilDialog<T>(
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
export async function ask<T extends object | string>(
  tab: Tab,
  work: () => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  const { browser, page } = tab;
  if (browser.crashed.has(page)) throw new Failure('The tab has crashed.', 'Reload it with browser_go.');
  const answer = browser.dialogs.has(page) ? undefined : await untilDialog(tab, work(), signal);
  if (answer !== undefined) return answer;
  const open = browser.dialogs.get(page);
  throw new Failure(open ? dialogNotice(open) : 'A dialog interrupted it. Try again.');
}
