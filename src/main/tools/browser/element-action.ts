import type { Description, Mark } from '../../../shared/actions/actions.ts';
import type { Effect, Target } from '../../../shared/actions/effects.ts';
import { Failure } from '../../../shared/problem.ts';
import { siteOf } from '../../approval/sites.ts';
import { sameTarget } from '../../screen/accessibility/same-target.ts';
import { Scale } from '../computer/scale.ts';
import { screenshotSize } from '../computer/screenshot.ts';
import type { Action, RunContext } from '../tool.ts';
import type { DialogStep } from './dialogs.ts';
import { findFocus, findOne, findPage, type Part, type Query, refIn } from './finding.ts';
import type { Step } from './input-step.ts';
import { perform } from './outcome.ts';
import type { Purpose } from './page/locating.ts';
import type { Control } from './page/reading.ts';
import type { Relocate } from './pointer.ts';
import { ask, dialogNotice, type Tab } from './tab.ts';
import { type Located, locate } from './targets.ts';
import type { Visit } from './visit.ts';

export interface Aimed {
  tab: Tab;
  located: Located;
  again: Relocate;
  /** Finds where a drag ends. */
  findEnd: Relocate;
}

/** An action on one element of a page. */
export interface Plan {
  title: string;
  on: Query | 'the focus' | 'the page';
  purpose: Purpose;
  /** Where a drag ends. */
  to?: Query;
  /** For a list, or a group's radio button, that this plan's query turns out to find. */
  ifList?(list: Control): Plan;
  inDialog?: DialogStep;
  /** The frame that gets the input, where that is not the element's. */
  address?: string;
  /** It is not meant to change the page. */
  quiet?: boolean;
  words(target: Target, end?: Target): Pick<Description, 'title' | 'summary' | 'text'>;
  effect(target: Target, end?: Target): Effect;
  act(aimed: Aimed, context: RunContext): Promise<string | undefined>;
}

function markOf(
  { context: { desktop, model } }: Visit,
  { purpose }: Plan,
  located: Located,
  end?: Located,
): Mark | undefined {
  const { area } = desktop.screen;
  const scale = new Scale(area, screenshotSize(area, model));
  const outline = scale.rectToPicture(located.target.bounds);
  if (!outline) return undefined;
  const at = scale.toPicture(located.onDisplay);
  if (end) return { type: 'drag', from: at, to: scale.toPicture(end.onDisplay) };
  return purpose === 'click' || purpose === 'point'
    ? { type: 'point', at, outline }
    : { type: 'area', area: outline };
}

// It is the very same element, wherever it has been scrolled to, and a window's title lags behind its page's.
const meaning = ({ target }: Located): Target => ({ ...target, bounds: undefined, window: '' });

async function elementStep(
  visit: Visit,
  tab: Tab,
  plan: Plan,
  found: Part,
  signal: AbortSignal,
): Promise<Step> {
  const { to } = plan;
  const window = visit.windowOf(tab);
  const look = (part: Part, purpose: Purpose, signal: AbortSignal) =>
    ask(tab, () => locate(tab, part, purpose, window), signal);
  window.catch(() => {});
  const end = to && (await look(await ask(tab, () => findOne(tab, to), signal), 'look', signal));
  const described = await look(found, plan.purpose, signal);

  async function same(was: Located, purpose: Purpose, signal: AbortSignal): Promise<Located> {
    if ((await visit.tab(signal)).page !== tab.page) throw new Failure('Another tab is in front now.');
    const part = plan.on === 'the focus' ? await ask(tab, () => findFocus(tab), signal) : was;
    const now = await look(part, purpose, signal);
    if (now.subject === was.subject && sameTarget(meaning(was), meaning(now))) return now;
    throw new Failure('The element or its page has changed.', 'Read the page again.');
  }

  return {
    target: described.target,
    end: end?.target,
    mark: markOf(visit, plan, described, end),
    change: (signal) =>
      same(described, plan.purpose, signal).then(
        () => null,
        (error) => {
          signal.throwIfAborted();
          if (error instanceof Failure) return error.message;
          throw error;
        },
      ),
    async run(context) {
      const again = () => same(described, plan.purpose, context.signal);
      const findEnd = () => same(end ?? described, 'look', context.signal);
      const located = await again();
      const act = () => plan.act({ tab, located, again, findEnd }, context);
      return perform(visit, tab, act, context, { frame: located.frame, quiet: plan.quiet });
    },
  };
}

export function elementAction(visit: Visit, first: Plan): Action {
  let step: Step | undefined;
  async function choose(tab: Tab, plan: Plan, signal: AbortSignal): Promise<{ plan: Plan; step: Step }> {
    const open = tab.browser.dialogs.get(tab.page);
    if (open && !plan.inDialog) throw new Failure(dialogNotice(open));
    if (open && plan.inDialog) return { plan, step: await plan.inDialog(visit, tab, open) };
    const { on } = plan;
    const find = (): ReturnType<typeof findOne> =>
      on === 'the focus' ? findFocus(tab) : on === 'the page' ? findPage(tab) : findOne(tab, on);
    const [found] = await Promise.all([ask(tab, find, signal), tab.browser.show(tab.page, signal)]);
    const { control } = found;
    if (
      plan.ifList &&
      (control?.opensList || control?.kind === 'combo box' || control?.kind === 'radio button')
    )
      return choose(tab, plan.ifList(control), signal);
    return { plan, step: await elementStep(visit, tab, plan, found, signal) };
  }
  return {
    title: first.title,
    async describe(signal) {
      const tab = await visit.tab(signal);
      const { plan, step: chosen } = await choose(tab, first, signal);
      step = chosen;
      const { end, mark } = step;
      const target = { ...step.target, url: plan.address ?? step.target.url };
      const words = plan.words(target, end);
      const place = siteOf(target.url) ?? target.program;
      const summary = `${words.summary} ${place === target.program ? 'in' : 'on'} ${place}`;
      const listing = (query: Plan['on'] | undefined) => {
        const ref = typeof query === 'object' && refIn(query.selector);
        return ref ? tab.browser.scripts.toldAs(tab.page, ref) : undefined;
      };
      const lists = { listed: listing(plan.on), listedTo: listing(plan.to) };
      return { kind: 'browser', ...words, summary, place, mark, ...lists, effect: plan.effect(target, end) };
    },
    recheck: async (signal) => (await step?.change(signal)) ?? null,
    run(context) {
      if (!step) throw new Error('an action ran before it was described');
      return step.run(context);
    },
  };
}
