// Takes the manual's pictures, from a scripted task in DokuWiki. After a build, run: scripts/node scripts/pictures.ts [FOLDER]
// With a folder, it also leaves there each screen at the window's smallest size, in both themes, to look through.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { losslessCompressPng } from '@napi-rs/image';
import type { Locator } from '@playwright/test';
import { startDokuWiki } from '../bench/apps/dokuwiki.ts';
import { drafting } from '../test/main/routines/drafting.ts';
import { calls, say, startApi, tool, verdict } from '../test/support/api/index.ts';
import { startDisplay } from '../test/support/display.ts';
import { openPanel } from '../test/support/panel.ts';
import { tempFolder } from '../test/support/temp.ts';

const TASK = 'Total the March invoices, and put the sum on the wiki’s page for March';
const INVOICES = 'month,amount\nMarch,4800\nMarch,5200\nApril,900\nMarch,2480\n';
const SETTLE_MS = 700;

const [walk] = process.argv.slice(2);
const [screen, api, wiki] = await Promise.all([
  startDisplay({ size: '1440x960' }),
  startApi(),
  startDokuWiki(),
]);
const panel = await openPanel(screen, { env: api.env, firstRun: true });
const { page } = panel;
const main = page.getByRole('main');

async function resize(width: number, height: number): Promise<void> {
  await panel.app.evaluate(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]?.setBounds(size), {
    width,
    height,
  });
  await sleep(SETTLE_MS);
}

async function look(name: string): Promise<void> {
  if (!walk) return;
  mkdirSync(walk, { recursive: true });
  await resize(900, 600);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(walk, `${name}-${colorScheme}.png`), animations: 'disabled' });
  }
  await resize(1360, 850);
}

async function keep(name: string, part?: Locator): Promise<void> {
  await sleep(SETTLE_MS);
  const png = await (part ?? page).screenshot();
  writeFileSync(join(import.meta.dirname, `../docs/pictures/${name}.png`), await losslessCompressPng(png));
}

try {
  for (const step of [1, 2, 3]) {
    await panel.button(new RegExp(`^${step}\\.`)).click();
    await look(`0-first-run-${step}`);
  }
  await panel.button('Skip the introduction').click();
  const invoices = join(tempFolder(), 'invoices.csv');
  writeFileSync(invoices, INVOICES);
  await panel.field('Task').fill(TASK);
  await main.locator('input[type=file]').setInputFiles(invoices);
  await keep('new-task', main.locator('.task-form'));
  await look('1-new-task');
  await panel.choose('Network', 'Listed domains');
  await panel.field('Allowed domains').fill(`127.0.0.1:${wiki.port}`);
  await look('1-new-task-open');

  api.reviewWith(verdict('harmless', [], 'It only opens an editor.'));
  api.script(
    calls(
      'I’ll add up the invoices first.',
      tool('bash', {
        command: `awk -F, '/^March/ { s += $2 } END { print s }' invoices.csv | tee total.txt`,
      }),
    ),
    calls(
      'They come to 12480. On to the wiki.',
      tool('browser_navigate', { url: `${wiki.start}?id=totals:March&do=edit` }),
      tool('browser_type', {
        selector: '#wiki__text',
        text: '====== March ======\n\nThe invoices come to 12480.',
      }),
      tool('browser_type', { selector: 'Edit summary', text: 'Add the total' }),
    ),
    calls('The page is ready to be saved.', tool('browser_click', { selector: '#edbtn__save' })),
    say('The three March invoices come to **12,480**. That is now on the wiki’s page for March.'),
  );
  await panel.button('Start task').click();
  await panel.card.waitFor({ timeout: 120_000 });
  await keep('panel');
  await keep('card', panel.card);
  await look('2-card');
  await panel.button('Approve').click();
  await panel.outcome('Finished').waitFor();
  await keep('review', main);
  await look('3-finished');

  api.reviewWith(
    drafting(({ seen, edit, everywhere }) => ({
      name: 'Monthly total',
      values: [{ name: 'month', example: 'March' }],
      results: [{ name: 'total', example: '12480', seen: seen(/^12480/), pattern: '{{result:total}}' }],
      edits: [...everywhere('March', '{{value:month}}'), edit('12480', '{{result:total}}')],
      outputs: [{ name: 'total', text: '{{result:total}}' }],
    })),
  );
  await panel.button('Save as routine').click();
  await main.getByText('‹month›').first().waitFor();
  await keep('routine', main);
  await look('4-routine');
  await panel.button('It never changes').click();
  await panel.button('Save the routine').click();
  for (const view of ['Routines', 'History', 'Desktops', 'Memory and skills', 'Settings']) {
    await panel.open(view);
    await look(`5-${view}`);
  }
  for (const section of await main.getByRole('navigation').getByRole('link').all()) {
    await section.click();
    await look(`6-${await section.textContent()}`);
  }
} finally {
  if (walk) await page.screenshot({ path: join(walk, 'last.png') });
  await panel.close();
  await Promise.all([screen.stop(), api.stop(), wiki.stop()]);
}
