import type { Effect, Target } from '../../../shared/actions/effects.ts';
import { Failure } from '../../../shared/problem.ts';
import { chordLabel, parseChord } from '../../screen/x11/key-names.ts';
import { controlWords, quoted, typingTitle } from '../computer/wording.ts';
import { type Action, InParts, type Parts } from '../tool.ts';
import { dialogButton, dialogField } from './dialogs.ts';
import { elementAction, type Plan } from './element-action.ts';
import type { Query } from './finding.ts';
import { keysOf, press, type Typing, typeInto } from './keyboard.ts';
import type { Control } from './page/reading.ts';
import { click, type Direction, drag, type How, scroll } from './pointer.ts';
import type { Visit } from './visit.ts';

type Pointer = Extract<Effect, { type: 'pointer' }>;

const pointer = (gesture: Pointer['gesture'], target: Target): Pointer => ({
  type: 'pointer',
  gesture,
  button: 'left',
  count: 1,
  held: [],
  target,
});

const nameOf = ({ role, name }: Target): string | undefined =>
  name && role !== 'document web' ? quoted(name) : undefined;
export const inFull = (target: Target): string => controlWords(target)?.full ?? nameOf(target) ?? 'the page';

/** The title and words of a plan whose sentence is a verb and its element. */
function worded(verb: string, { text, selector }: Query = {}): Pick<Plan, 'title' | 'words'> {
  const given = text ?? selector;
  const title = `${verb} ${given ? quoted(given) : 'the page'}`;
  return {
    title,
    words(target) {
      const brief = controlWords(target)?.brief ?? nameOf(target);
      return { title: brief ? `${verb} ${brief}` : title, summary: `${verb} ${inFull(target)}` };
    },
  };
}

function clickPlan(query: Query, how?: How): Plan {
  return {
    ...worded(how ? { double: 'Double-click', right: 'Right-click' }[how] : 'Click', query),
    on: query,
    purpose: 'click',
    inDialog: dialogButton(query.text ?? query.selector ?? ''),
    effect: (target) => ({
      ...pointer('click', target),
      button: how === 'right' ? 'right' : 'left',
      count: how === 'double' ? 2 : 1,
    }),
    act: ({ tab, located, again }, { signal }) => click(tab, located, again, how, signal),
  };
}

export const clickAction = (visit: Visit, query: Query, how?: How): Action =>
  elementAction(visit, clickPlan(query, how));

export function hoverAction(visit: Visit, query: Query): Action {
  return elementAction(visit, {
    ...worded('Point at', query),
    on: query,
    purpose: 'point',
    effect: (target) => pointer('move', target),
    act: ({ tab, located: { at } }) => tab.page.mouse.move(at.x, at.y).then(() => 'The pointer is there.'),
  });
}

export function scrollAction(
  visit: Visit,
  { selector, direction, screens }: { selector?: string; direction: Direction; screens: number },
): Action {
  return elementAction(visit, {
    ...worded(`Scroll ${direction} in`, { selector }),
    on: selector ? { selector } : 'the page',
    purpose: 'look',
    quiet: true,
    effect: (target) => pointer('scroll', target),
    act: ({ tab, located }) => scroll(tab, located, direction, screens),
  });
}

export function dragAction(visit: Visit, { selector, to }: { selector: string; to: string }): Action {
  const { title, words } = worded('Drag', { selector });
  return elementAction(visit, {
    title,
    on: { selector },
    to: { selector: to },
    purpose: 'click',
    words: (target, end = target) => ({
      ...words(target),
      summary: `Drag ${inFull(target)} to ${inFull(end)}`,
    }),
    effect: (target, dropTarget) => ({ ...pointer('drag', target), dropTarget }),
    act: ({ tab, located, again, findEnd }, { signal }) => drag(tab, located, again, findEnd, signal),
  });
}

/** Where a list that the page draws shows its options. */
const OPEN_LIST = '[role=listbox], [role=menu], [class*=select-dropdown]';

/** Its options are there only once it is open, and each click is judged by itself. */
function picking({ ref, states }: Control, text: string): Parts {
  if (!text) throw new Failure('That is a list.', 'Give the option to pick as text.');
  const open = states.includes('open') ? [] : [{ selector: `e${ref}` }];
  return [...open, { selector: OPEN_LIST, text }].map((input) => ({ name: 'browser_click', input }));
}

export function typeAction(visit: Visit, input: Typing & { selector: string }): Action {
  const { selector, text } = input;
  const title = typingTitle(text, 'Leave it out.');
  const on: Query = { selector, of: 'field', option: text.trim() };
  let garbled = false;
  const action = elementAction(visit, {
    title,
    on,
    purpose: 'type',
    quiet: !/[\r\n]/.test(text),
    ifList(list) {
      if (list.opensList) throw new InParts(picking(list, text.trim()));
      return { ...clickPlan({ selector, text }), ...(list.kind === 'radio button' && { on }) };
    },
    inDialog: dialogField(selector, text),
    words: (target) => ({ title, summary: `${title} into ${controlWords(target)?.full ?? 'a field'}`, text }),
    effect: (target) => ({ type: 'text', text, target }),
    act: ({ tab, located }, context) =>
      typeInto(tab, located, input, context, () => {
        garbled = true;
      }),
  });
  return {
    ...action,
    withText: (edited) => ({ ...input, text: edited }),
    async run(context) {
      const result = await action.run(context);
      if (garbled && result.view?.type === 'page') result.view.garbled = true;
      return result;
    },
  };
}

export function pressAction(
  visit: Visit,
  { keys, selector, repeat }: { keys: string; selector?: string; repeat: number },
): Action {
  const chord = parseChord(keys);
  const names = keysOf(chord);
  const title = `Press ${chordLabel(chord)}${repeat > 1 ? ` ${repeat} times` : ''}`;
  return elementAction(visit, {
    title,
    on: selector ? { selector } : 'the focus',
    purpose: selector ? 'look' : 'as is',
    words: (target) => ({ title, summary: `${title} on ${inFull(target)}` }),
    effect: (target) => ({ type: 'keys', chord, repeat, target }),
    async act({ tab, located: { frame, ref } }, { signal }) {
      if (selector && !(await tab.browser.scripts.ask(frame, 'focus', ref)))
        throw new Failure(
          'That does not take the focus, so nothing was pressed.',
          'Click it, and press with no selector.',
        );
      return press(tab, names, repeat, signal);
    },
  });
}
