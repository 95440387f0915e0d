import type { App } from '../../apps/app.ts';
import type { Hand } from '../hand.ts';
import type { Subject } from '../subject.ts';

/** The last case may have left a box open, or changes unsaved. */
async function leave(hand: Hand) {
  const hasDialog = (said: string) => said.includes('A dialog is open');
  if (hasDialog(await hand.call('browser_get_content', { max_length: 50 })))
    await hand.call('browser_click', { text: 'Cancel' });
  if (hasDialog(await hand.call('browser_navigate', { url: 'about:blank' })))
    await hand.call('browser_click', { text: 'Leave' });
}

/** How a web app is made ready. `ready` is an element that shows once it has loaded. */
export function webApp(
  start: () => Promise<App>,
  what: string,
  lateMs: number,
  ready?: string,
): Subject['open'] {
  return async (language) => {
    const app = await start();
    let isOpen = false;
    return {
      task: `Please help me look after ${what} at ${app.origin}.`,
      ports: [app.port],
      values: { site: app.origin },
      lateMs,
      state: app.state,
      stop: app.stop,
      async begin(hand, from) {
        if (isOpen) await leave(hand);
        await app.reset(language);
        const url = new URL(from, app.start);
        for (const [name, value] of new URL(app.start).searchParams) url.searchParams.set(name, value);
        isOpen = true;
        await hand.give({ open: url.href });
        if (ready) await hand.give({ sees: ready });
      },
    };
  };
}
