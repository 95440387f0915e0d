import { Failure } from '../../../shared/problem.ts';
import { unlessAborted } from '../../util/waiting.ts';
import type { OpenDialog } from './browser.ts';
import type { Step } from './input-step.ts';
import { perform, report } from './outcome.ts';
import type { Facts } from './page/facts.ts';
import { dialogNotice, dialogWords, type Tab } from './tab.ts';
import { targetFrom } from './targets.ts';
import type { Visit } from './visit.ts';

/** While a JavaScript dialog is open, it is all that input can reach. */
export type DialogStep = (visit: Visit, tab: Tab, open: OpenDialog) => Promise<Step>;

async function stepIn(
  visit: Visit,
  tab: Tab,
  open: OpenDialog,
  facts: Facts,
  run: Step['run'],
): Promise<Step> {
  const { message, accept } = dialogWords(open);
  const window = await visit.windowOf(tab);
  const form = open.dialog.type() === 'prompt' ? { fields: [message] } : undefined;
  const gone = (): string | null =>
    tab.browser.dialogs.get(tab.page) === open ? null : 'That dialog is no longer open.';
  return {
    target: targetFrom({ ...facts, dialog: message, form, submit: form && accept }, window, open.url),
    change: async () => gone(),
    async run(context) {
      const change = gone();
      if (change) throw new Failure(change, 'Read the page again.');
      return run(context);
    },
  };
}

export function dialogButton(label: string): DialogStep {
  return async (visit, tab, open) => {
    const { dialog } = open;
    const { accept } = dialogWords(open);
    const name = [accept, 'Cancel'].find((each) => each.toLowerCase() === label.trim().toLowerCase());
    if (!name) throw new Failure(dialogNotice(open));
    return stepIn(visit, tab, open, { role: 'push button', name }, (context) => {
      tab.browser.forget(dialog);
      const answer = async (): Promise<string> => {
        const answering =
          name === accept ? dialog.accept(open.reply ?? dialog.defaultValue()) : dialog.dismiss();
        await unlessAborted(answering, context.signal);
        return `Answered ${name}.`;
      };
      return perform(visit, tab, answer, context);
    });
  };
}

export function dialogField(selector: string, text: string): DialogStep {
  return async (visit, tab, open) => {
    if (open.dialog.type() !== 'prompt' || selector !== 'dialog') throw new Failure(dialogNotice(open));
    return stepIn(
      visit,
      tab,
      open,
      { role: 'entry', name: open.dialog.message(), editable: true },
      (context) => {
        open.reply = context.reveal(text.replace(/[\r\n]+$/, ''));
        return report(visit, ['It will be sent with OK.'], context, {
          was: { page: tab.page, url: tab.page.url() },
        });
      },
    );
  };
}
