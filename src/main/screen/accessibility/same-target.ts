import type { Target } from '../../../shared/actions/effects.ts';
import type { Rect } from '../../../shared/geometry.ts';

/** Clocks, counters and the marks for unsaved changes come and go while a title means the same. */
const steady = (title: string): string => title.replace(/[\p{N}\p{P}\p{S}\s]+/gu, '');

/** A countdown such as "in 25 seconds" or "0:25" ticks; any other number, like a price, must hold. */
const COUNTDOWN = /\d+(?::\d\d)+|\d+\s*(?:s\b|sec|sek|seg|秒|ثاني|ثوان)\p{L}*/giu;
const untimed = (text = ''): string => text.replace(COUNTDOWN, '');

function overlap(a?: Rect, b?: Rect): boolean {
  if (!a || !b) return true;
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

/** Whether input would still reach what was judged and shown, with the same meaning. */
export function sameTarget(a: Target, b: Target): boolean {
  const facts = (target: Target): string =>
    JSON.stringify([
      target.readable,
      target.program,
      steady(target.window),
      target.url,
      target.role,
      // A window or a page is named by its title.
      /^(frame|window|document|terminal)/.test(target.role) ? steady(target.name) : untimed(target.name),
      untimed(target.caption),
      untimed(target.dialog),
      target.tab,
      untimed(target.submit),
      target.chosen,
      target.place,
      // With no prompt on it, a terminal's line is a running program's, and may be a progress bar.
      target.place === 'terminal' && !/[$#❯] /.test(target.line ?? '')
        ? steady(target.line ?? '')
        : target.line,
      target.link,
      target.checked ?? false,
      target.form?.password ?? false,
    ]);
  // Every row of a list has its own "Delete", and only the place tells them apart.
  return facts(a) === facts(b) && (!a.readable || overlap(a.bounds, b.bounds));
}
