import type { Target } from '../../shared/actions/effects.ts';
import type { Anchor } from '../../shared/routines/routines.ts';
import { anchorWords } from '../../shared/routines/step-words.ts';
import { varyingAt } from '../../shared/routines/texts.ts';
import { quoted } from '../tools/computer/wording.ts';
import type { Slots } from './slots.ts';

/** Roles that only hold other things: what matters is what they show at the point. */
export const CONTAINER =
  /^(panel|filler|section|unknown|frame|window|dialog|document.*|canvas|viewport|scroll pane|drawing area|page tab list|layered pane|table|tree table|list|tool bar)$/;
const NAMED_BY_TITLE = /^(frame|window|document|terminal)/;

/** Marks for unsaved changes, counts of unread things and the numbers of new documents come and go. */
const steadyTitle = (title: string): string =>
  title.replace(/[*•●]\s?|\(\d+\)\s?/g, '').replace(/(untitled|unsaved document|new document)\s*\d+/gi, '$1');
/** A site gives each new thing a new id. A short number, such as a page's, must hold. */
const steadyAddress = (address: string): string =>
  address.replace(/[?#].*/s, '').replace(/(?<=[^/]\/)([\da-f-]{16,}|\d{4,})(?=\/|$)/gi, '0');

export interface Leeway {
  /** The step presses Enter, so the form's button is part of what it does. */
  submits?: boolean;
  /** It goes through the browser tools, for which a window's title lags behind its page. */
  inPage?: boolean;
}

/** Says what is there, if that is not the recorded target. */
export function differenceFrom(
  anchor: Anchor,
  target: Target,
  slots: Slots,
  leeway: Leeway = {},
): string | undefined {
  const same = (
    key: 'name' | 'caption' | 'window' | 'url' | 'link' | 'dialog' | 'submit',
    tidy?: typeof steadyTitle,
  ) => slots.matches(anchor[key] ?? '', target[key] ?? '', tidy);
  const it = anchorWords(target);
  const chosen = varyingAt(anchor.name) >= 0;
  if (anchor.readable !== target.readable || anchor.role !== target.role || anchor.place !== target.place)
    return it;
  if (!leeway.inPage && anchor.program !== target.program) return it;
  if (!same('name', NAMED_BY_TITLE.test(anchor.role) ? steadyTitle : undefined)) return it;
  if (
    !same('url', steadyAddress) ||
    (varyingAt(anchor.url ?? '') !== 0 && !slots.carries(anchor.url ?? '', target.url ?? ''))
  )
    return `${it}, on the page ${quoted(target.url ?? '', 120)}`;
  if (!anchor.url && !same('window', steadyTitle))
    return `${it}, in the window ${quoted(target.window, 120)}`;
  if (!same('dialog'))
    return `${it}, ${target.dialog ? `in a dialog that says ${quoted(target.dialog, 200)}` : 'outside any dialog'}`;
  if (!same('caption')) return `${it}, which shows ${quoted(target.caption ?? target.name, 120)}`;
  if (!chosen && !same('link', steadyAddress))
    return `${it}, which leads to ${quoted(target.link ?? '', 120)}`;
  if (leeway.submits && !same('submit'))
    return `${it}, where Enter would press ${quoted(target.submit ?? '')}`;
  if (Boolean(anchor.checked) !== Boolean(target.checked))
    return `${it}, which is ${target.checked ? 'on' : 'off'}`;
  return undefined;
}
