import type { Effect } from '../../../shared/actions/effects.ts';
import { Failure } from '../../../shared/problem.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import type { Action, ToolContext } from '../tool.ts';
import type { Browser } from './browser.ts';

/** Chromium makes Cancel the default button, so that a page cannot trick anyone into handing over a file. */
function cancelsChooser(effect: Effect): boolean {
  if (!('target' in effect) || !/chrom/i.test(effect.target.choosesFileFor ?? '')) return false;
  const enters =
    effect.type === 'text'
      ? /[\r\n]/.test(effect.text)
      : effect.type === 'keys' && /Return|Enter/.test(effect.chord.join());
  return (
    enters &&
    effect.target.program === effect.target.choosesFileFor &&
    /^Open Files?$/.test(effect.target.window)
  );
}

/**
 * Input by the mouse or keyboard may reach the browser too. A page that then asks for a file gets it through
 * browser_attach, and the result tells of that and of downloads.
 */
export function byMouse(
  visit: { context: ToolContext; browser: Browser | undefined },
  action: Action,
): Action {
  let reachesBrowser = false;
  return {
    ...action,
    async describe(signal) {
      const description = await action.describe(signal);
      const { effect } = description;
      if (cancelsChooser(effect))
        throw new Failure(
          'Return cancels Chromium’s file chooser, so nothing was done.',
          'Type the path without it, and click Open.',
        );
      reachesBrowser = 'target' in effect && kindOf(effect.target.program) === 'browser';
      return description;
    },
    async run(context) {
      const { browser } = visit;
      if (!browser || !reachesBrowser || visit.context.options.toolsOff.includes('browser'))
        return action.run(context);
      const result = await browser.choosers.during(() => action.run(context));
      return { ...result, content: [...result.content, ...browser.takeNotes()] };
    },
  };
}
