import { Failure } from '../../../shared/problem.ts';
import { sleep } from '../../util/waiting.ts';
import { quoted } from '../computer/wording.ts';
import type { Action } from '../tool.ts';
import { findAll, NotOnShow, type Query, refIn } from './finding.ts';
import { perform } from './outcome.ts';
import { harmless } from './page-actions.ts';
import { type Tab, untilDialog } from './tab.ts';
import type { Visit } from './visit.ts';

const LOOK_EVERY_MS = 150;

export function waitAction(
  visit: Visit,
  query: Query,
  { gone, seconds }: { gone: boolean; seconds: number },
): Action {
  if (refIn(query.selector) && !query.text)
    throw new Failure('A ref is only for what is there already.', 'Wait for a text, a label or CSS.');
  const what = quoted(query.text ?? query.selector ?? '');
  const title = `Wait for ${what}${gone ? ' to go' : ''}`;

  /** Undefined while the page is between documents, or shows a dialog. */
  function isThere(tab: Tab, signal: AbortSignal): Promise<boolean | undefined> {
    const finding = findAll(tab, query).then(
      () => true,
      (error) => {
        if (error instanceof NotOnShow) return false;
        if (error instanceof Failure) throw error;
        return undefined;
      },
    );
    return untilDialog(tab, finding, signal);
  }

  return {
    title,
    describe: async (signal) =>
      harmless(title, `${title} in the browser`, (await visit.tab(signal)).page.url()),
    async run(context) {
      const { signal } = context;
      const end = performance.now() + seconds * 1000;
      let [tab, came] = [await visit.tab(signal), false];
      for (; !tab.browser.dialogs.has(tab.page); tab = await visit.tab(signal)) {
        came = (await isThere(tab, signal)) === !gone;
        if (came || performance.now() > end) break;
        await sleep(LOOK_EVERY_MS, signal);
      }
      const said = came ? `It is ${gone ? 'gone' : 'there'}.` : `${what} is ${gone ? 'still' : 'not'} there.`;
      return { ...(await perform(visit, tab, async () => said, context, { quiet: true })), failed: !came };
    },
  };
}
