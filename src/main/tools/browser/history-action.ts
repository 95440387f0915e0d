import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { siteOf } from '../../approval/sites.ts';
import { unlessAborted } from '../../util/waiting.ts';
import type { Action } from '../tool.ts';
import { readAddress } from './addresses.ts';
import { perform } from './outcome.ts';
import { dialogNotice, type Tab } from './tab.ts';
import type { Visit } from './visit.ts';

const MOVES = {
  back: { title: 'Go back', by: -1 },
  forward: { title: 'Go forward', by: 1 },
  reload: { title: 'Reload the page', by: 0 },
};

/** It is judged as opening the address that it leads to. */
export function historyAction(visit: Visit, to: keyof typeof MOVES): Action {
  const { title, by } = MOVES[to];
  let chosen: Awaited<ReturnType<typeof choose>> | undefined;

  async function choose(signal: AbortSignal): Promise<{ tab: Tab; id: number; url: string }> {
    const tab = await visit.tab(signal);
    const open = tab.browser.dialogs.get(tab.page);
    if (open) throw new Failure(dialogNotice(open));
    const asking = tab.browser.session(tab.page).then((cdp) => cdp.send('Page.getNavigationHistory'));
    const { entries, currentIndex } = await unlessAborted(asking, signal);
    const entry = entries[currentIndex + by];
    if (!entry) throw new Failure(`This tab has no page to go ${to} to.`, 'Use browser_navigate.');
    return { tab, id: entry.id, url: readAddress(entry.url).href };
  }

  return {
    title,
    async describe(signal) {
      chosen = await choose(signal);
      const { url } = chosen;
      const summary = `${by ? `${title} to` : 'Reload'} ${shorten(url, 200)}`;
      return { kind: 'browser', title, summary, place: siteOf(url), effect: { type: 'navigate', url } };
    },
    async recheck(signal) {
      const now = await choose(signal).catch(() => undefined);
      return now?.id === chosen?.id && now?.url === chosen?.url ? null : 'The tab shows another page now.';
    },
    run(context) {
      if (!chosen) throw new Error('an action ran before it was described');
      const { tab, id } = chosen;
      const go = async (): Promise<undefined> => {
        const cdp = await tab.browser.session(tab.page);
        await (by ? cdp.send('Page.navigateToHistoryEntry', { entryId: id }) : cdp.send('Page.reload'));
      };
      return perform(visit, tab, go, context, { names: true });
    },
  };
}
