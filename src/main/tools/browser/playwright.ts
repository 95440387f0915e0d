import { createRequire } from 'node:module';
import type { BrowserType } from 'playwright-core';
import { sleep } from '../../util/waiting.ts';

const load = createRequire(import.meta.url);

/**
 * Playwright is two large files, and loading one holds up this process, so other work gets a turn between them.
 * `import` would also scan the second for its exports.
 */
export async function loadChromium(): Promise<BrowserType> {
  load('playwright-core/lib/utilsBundle');
  await sleep(10);
  return load('playwright-core').chromium;
}
