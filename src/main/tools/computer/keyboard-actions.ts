import type { Description } from '../../../shared/actions/actions.ts';
import type { Effect, Target } from '../../../shared/actions/effects.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import type { Input } from '../../screen/input/input.ts';
import { chordLabel, parseChord } from '../../screen/x11/key-names.ts';
import type { Action, RunContext } from '../tool.ts';
import { findReplacement, findTarget } from './aim.ts';
import { perform } from './perform.ts';
import type { RequestFor } from './requests.ts';
import type { Scale } from './scale.ts';
import { controlWords, differenceWords, inPlace, placeOf, typingTitle } from './wording.ts';

interface Plan {
  kind: 'type' | 'key';
  title: string;
  /** Joins the title to the control that has the focus. */
  preposition: string;
  text?: string;
  effect(target: Target): Effect;
  input(context: RunContext): Input;
}

function plan(request: RequestFor<'type' | 'key' | 'hold_key'>): Plan {
  const { text } = request;
  if (request.action === 'type') {
    return {
      kind: 'type',
      title: typingTitle(text, 'Leave it out, and use key for keys such as Escape or BackSpace.'),
      preposition: 'into',
      text,
      effect: (target) => ({ type: 'text', text, target }),
      input: ({ reveal }) => ({ type: 'text', text: reveal(text) }),
    };
  }
  const chord = parseChord(text);
  const repeat = (request.action === 'key' && request.repeat) || 1;
  const keys = {
    kind: 'key',
    preposition: 'on',
    effect: (target: Target): Effect => ({ type: 'keys', chord, repeat, target }),
  } as const;
  if (request.action === 'hold_key') {
    const title = `Hold ${chordLabel(chord)} for ${request.duration} s`;
    return { ...keys, title, input: () => ({ type: 'hold', chord, ms: request.duration * 1000 }) };
  }
  const title = `Press ${chordLabel(chord)}${repeat > 1 ? ` ${repeat} times` : ''}`;
  return { ...keys, title, input: () => ({ type: 'keys', chord, repeat }) };
}

export function keyboardAction(
  request: RequestFor<'type' | 'key' | 'hold_key'>,
  desktop: Desktop,
  scale: Scale,
): Action {
  const { kind, title, preposition, text, effect, input } = plan(request);
  let described: Target | undefined;
  return {
    title,
    async describe(signal): Promise<Description> {
      const target = await findTarget(desktop, undefined, signal);
      described = target;
      const control = controlWords(target);
      const area = control && scale.rectToPicture(target.bounds);
      return {
        kind,
        title,
        summary: `${title}${control ? ` ${preposition} ${control.full}` : ''}${inPlace(target)}`,
        place: placeOf(target),
        mark: area && { type: 'area', area },
        text,
        effect: effect(target),
      };
    },
    async recheck(signal) {
      if (!described) return null;
      const other = await findReplacement(desktop, described, undefined, signal);
      return other
        ? `The keyboard focus is no longer where it was. ${differenceWords(described, other)}`
        : null;
    },
    run: async (context) => perform(desktop.screen, scale, input(context), context.signal),
  };
}
