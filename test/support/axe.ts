import type { Page } from '@playwright/test';
import axe from 'axe-core';

/** What axe finds wrong with the present view, in the light theme and in the dark. */
export async function violationsIn(page: Page) {
  const found: string[] = [];
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  // A theme changes nothing but colours.
  const rules = { light: undefined, dark: ['color-contrast', 'link-in-text-block'] };
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const violations: axe.Result[] = await page.evaluate(
      async (runOnly) =>
        (await (globalThis as any).axe.run({ runOnly, resultTypes: ['violations'] })).violations,
      rules[colorScheme],
    );
    found.push(
      ...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`)),
    );
  }
  await page.emulateMedia({ colorScheme: null });
  return found;
}
