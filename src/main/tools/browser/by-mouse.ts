import type { Effect } from '../../../shared/actions/effects.ts';
import { Failure } from '../../../shared/problem.ts';
import type { Action } from '../tool.ts';
import type { Browser } from './browser.ts';

/** Chromium makes Cancel the default button for opening a file, so that a page cannot trick anyone into giving one. */
function entersInChooser(effect: Effect): boolean {
  if (!('target' in effect)) return false;
  const { program, choosesFileFor } = effect.target;
  if (program !== choosesFileFor || !/chrom/i.test(program)) return false;
  return effect.type === 'text'
    ? /[\r\n]/.test(effect.text)
    : effect.type === 'keys' && /Return|Enter/.test(effect.chord.join());
}

/**
 * Input by the mouse or keyboard may reach the browser too. With the tools at hand, a page that then asks for a file
 * gets it through browser_attach, and the result tells of that and of downloads.
 */
export function byMouse(action: Action, browserOfTools: () => Browser | undefined): Action {
  let warning: string[] = [];
  return {
    ...action,
    async describe(signal) {
      const description = await action.describe(signal);
      const { effect } = description;
      const title = 'target' in effect && entersInChooser(effect) ? effect.target.window : undefined;
      if (title?.startsWith('Open '))
        throw new Failure(
          'Return cancels Chromium’s file chooser, so nothing was done.',
          'Type the path without it, and click Open.',
        );
      const mayOpen = title !== undefined && !title.startsWith('Save ');
      warning = mayOpen
        ? ['If that chooser was for opening a file, Return has cancelled it. Use its button instead.']
        : [];
      return description;
    },
    async run(context) {
      const browser = browserOfTools();
      const result = await (browser
        ? browser.choosers.during(() => action.run(context))
        : action.run(context));
      return { ...result, content: [...result.content, ...warning, ...(browser?.takeNotes() ?? [])] };
    },
  };
}
