import type { Description, Mark } from '../../../shared/actions/actions.ts';
import type { Effect, Target } from '../../../shared/actions/effects.ts';
import { Failure } from '../../../shared/problem.ts';
import { siteOf } from '../../approval/sites.ts';
import { sameTarget } from '../../screen/accessibility/same-target.ts';
import { Scale } from '../computer/scale.ts';
import { screenshotSize } from '../computer/screenshot.ts';
import { controlWords, quoted, typingTitle } from '../computer/wording.ts';
import type { Action, RunContext } from '../tool.ts';
import { type DialogStep, dialogButton, dialogField } from './dialogs.ts';
import { findOne, type Query, refIn } from './finding.ts';
import { click, type Typing, typeInto } from './input.ts';
import type { Step } from './input-step.ts';
import { type Located, locate } from './targets.ts';
import type { Tab, Visit } from './visit.ts';

interface Plan {
  purpose: 'click' | 'type';
  query: Query;
  title: string;
  inDialog: DialogStep;
  act(tab: Tab, located: Located, context: RunContext): Promise<string | undefined>;
  words(target: Target): Pick<Description, 'title' | 'summary' | 'text'>;
  effect(target: Target): Effect;
}

function markOf(
  { context: { desktop, model } }: Visit,
  located: Located,
  { purpose }: Plan,
): Mark | undefined {
  const { area } = desktop.screen;
  const scale = new Scale(area, screenshotSize(area, model));
  const outline = scale.rectToPicture(located.target.bounds);
  if (!outline) return undefined;
  return purpose === 'type'
    ? { type: 'area', area: outline }
    : { type: 'point', at: scale.toPicture(located.point), outline };
}

async function elementStep(visit: Visit, tab: Tab, plan: Plan, signal: AbortSignal): Promise<Step> {
  const { address } = visit.context.desktop;
  const found = await visit.ask(tab, () => findOne(tab, plan.query, visit.localFiles), signal);
  await tab.browser.show(tab.page, signal);
  const look = (signal: AbortSignal) =>
    visit.ask(tab, () => locate(tab, found, plan.purpose, address), signal);
  const described = await look(signal);
  // It is the very same element, wherever it has been scrolled to, and a window's title lags behind its page's.
  const meaning = ({ target }: Located): Target => ({ ...target, bounds: undefined, window: '' });

  async function lookAgain(signal: AbortSignal): Promise<Located> {
    if ((await visit.tab(signal)).page !== tab.page) throw new Failure('Another tab is in front now.');
    const now = await look(signal);
    if (now.identity === described.identity && sameTarget(meaning(described), meaning(now))) return now;
    throw new Failure('The element or its page has changed.', 'Read the page again.');
  }

  return {
    target: described.target,
    mark: markOf(visit, described, plan),
    change: (signal) =>
      lookAgain(signal).then(
        () => null,
        (error) => {
          signal.throwIfAborted();
          if (error instanceof Failure) return error.message;
          throw error;
        },
      ),
    async run(context) {
      const located = await lookAgain(context.signal);
      return visit.perform(tab, () => plan.act(tab, located, context), context);
    },
  };
}

function inputAction(visit: Visit, plan: Plan): Action {
  let step: Step | undefined;
  return {
    title: plan.title,
    async describe(signal) {
      const tab = await visit.tab(signal);
      const open = tab.browser.dialogs.get(tab.page);
      step = await (open ? plan.inDialog(visit, tab, open) : elementStep(visit, tab, plan, signal));
      const { target, mark } = step;
      const words = plan.words(target);
      const place = siteOf(target.url) ?? target.program;
      const summary = `${words.summary} ${place === target.program ? 'in' : 'on'} ${place}`;
      const ref = refIn(plan.query.selector);
      const listed = ref ? tab.browser.scripts.toldAs(tab.page, ref) : undefined;
      return { kind: 'browser', ...words, summary, place, mark, listed, effect: plan.effect(target) };
    },
    recheck: async (signal) => (await step?.change(signal)) ?? null,
    run(context) {
      if (!step) throw new Error('an action ran before it was described');
      return step.run(context);
    },
  };
}

export function clickAction(visit: Visit, query: Query): Action {
  const title = `Click ${quoted(query.text ?? query.selector ?? '')}`;
  return inputAction(visit, {
    purpose: 'click',
    query,
    title,
    inDialog: dialogButton(query.text ?? query.selector ?? ''),
    act: (_tab, located, { signal }) => click(located, signal),
    words(target) {
      const control = controlWords(target);
      const name = target.name ? quoted(target.name) : undefined;
      const brief = control?.brief ?? name;
      return {
        title: brief ? `Click ${brief}` : title,
        summary: `Click ${control?.full ?? name ?? 'the page'}`,
      };
    },
    effect: (target) => ({ type: 'pointer', gesture: 'click', button: 'left', count: 1, held: [], target }),
  });
}

export function typeAction(visit: Visit, input: Typing & { selector: string }): Action {
  const { selector, text } = input;
  const title = typingTitle(text, 'Leave it out.');
  const action = inputAction(visit, {
    purpose: 'type',
    query: { selector, field: true },
    title,
    inDialog: dialogField(selector, text),
    act: (tab, located, context) => typeInto(tab, located, input, context),
    words: (target) => ({ title, summary: `${title} into ${controlWords(target)?.full ?? 'a field'}`, text }),
    effect: (target) => ({ type: 'text', text, target }),
  });
  return { ...action, withText: (edited) => ({ ...input, text: edited }) };
}
