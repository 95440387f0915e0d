import type { App } from '../../apps/app.ts';
import type { Subject } from '../subject.ts';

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
        // Leaving a page with unsaved changes would ask, and closing its tab does not.
        if (isOpen) {
          await hand.call('browser_new_tab', {});
          await hand.call('browser_close_tab', { index: 0 });
        }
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
