import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { type Api, startApi } from '../support/api/index.ts';
import { startDisplay, type TestDisplay } from '../support/display.ts';
import { openPanel, type Panel, type PanelOptions } from '../support/panel.ts';

/** Each test has a new data folder, and would otherwise compile the app afresh. */
const NODE_COMPILE_CACHE = join(import.meta.dirname, '../../node_modules/.cache/panel');

interface Fixtures {
  api: Api;
  /** The display that tasks run on. */
  desktop: TestDisplay;
  /** Opens a window that lists `desktop` and, unless `env` is given, has the stand-in's address and key. */
  open(options?: PanelOptions): Promise<Panel>;
  panel: Panel;
}

/** Every test also checks that the stand-in refused nothing and that the page reported no error. */
export const test = base.extend<Fixtures, { panelDisplay: TestDisplay }>({
  panelDisplay: [
    async ({}, use) => {
      const screen = await startDisplay({ size: '1440x960' });
      await use(screen);
      await screen.stop();
    },
    { scope: 'worker' },
  ],
  async desktop({}, use) {
    // Larger than the model's pictures, so that a wrong scale misses its target.
    const desktop = await startDisplay({ size: '1920x1080' });
    await use(desktop);
    await desktop.stop();
  },
  async api({}, use) {
    const api = await startApi();
    await use(api);
    await api.stop();
    expect(api.rejections).toEqual([]);
  },
  async open({ panelDisplay, desktop, api }, use, info) {
    const panels: Panel[] = [];
    await use(async (options) => {
      const env = { NODE_COMPILE_CACHE, ...(options?.env ?? api.env) };
      panels.push(await openPanel(panelDisplay, { displays: [desktop], ...options, env }));
      return panels.at(-1)!;
    });
    for (const panel of panels) {
      if (info.status !== info.expectedStatus) {
        await panel.page.screenshot({ path: info.outputPath('window.png') }).catch(() => {});
      }
      await panel.close();
    }
    expect(panels.flatMap(({ errors }) => errors)).toEqual([]);
  },
  panel: async ({ open }, use) => use(await open()),
});

export { expect };
