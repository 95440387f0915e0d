import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { blobPath } from '../../src/main/store/blob-files.ts';
import { openStore } from '../../src/main/store/store.ts';
import { which } from '../../src/main/util/which.ts';
import { violationsIn } from '../support/axe.ts';
import { chromiumFlags } from '../support/browsers.ts';
import type { Panel } from '../support/panel.ts';
import { addSampleSession, HOSTILE, SAMPLE_TASK } from '../support/sample-session.ts';
import { ended, started, stepEvents } from '../support/sessions.ts';
import { startSite } from '../support/site.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

const DAY_MS = 86_400_000;

async function homeWithHistory() {
  const home = tempFolder();
  const store = await openStore(home);
  const sample = await addSampleSession(store);
  const elsewhere = { type: 'display', display: ':7' };
  await store.append(
    'photos',
    [started('Sort the photos', elsewhere), ...stepEvents(1, 'holiday'), ended('', 'stopped')],
    Date.now() - 10 * DAY_MS,
  );
  await store.append('old', [started('Renew the licence'), ended('Renewed.')], Date.now() - 100 * DAY_MS);
  await store.close();
  return { home, sample };
}

async function exportTo(panel: Panel, filePath: string) {
  await panel.app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, filePath);
  await panel.button('Save…').click();
  await expect(panel.page.getByText(`Saved as ${filePath}`)).toBeVisible();
}

test('sessions are found, renamed, pinned and deleted, by hand and by a rule', async ({ open }) => {
  const panel = await open(await homeWithHistory());
  const { page } = panel;
  const rows = page.getByRole('main').getByRole('listitem');
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const act = async (title: string, choice: string) => {
    await panel.button(`Actions for ${title}`).click();
    await panel.button(choice).click();
  };

  await press('Control+k');
  await expect(rows).toHaveCount(3);
  await expect(page.getByRole('slider', { name: '$0.11 in the last 30 days' })).toBeVisible();
  await page.keyboard.type('發票');
  await expect(rows).toHaveText([/Step 5/]);
  await expect(rows.locator('mark').first()).toHaveText('發票');
  expect(await panel.violations()).toEqual([]);
  await press('ArrowDown', 'Enter');
  await expect(panel.stage).toContainText('Step 5 ·');

  await press('Control+k');
  await panel.field('Search history').clear();
  for (const [filter, titles] of [
    [() => panel.field('Status').selectOption('Stopped'), [/photos/]],
    [() => panel.field('Desktop').selectOption('Display :7'), [/photos/]],
    [() => panel.field('Date').selectOption('Last 30 days'), [/March/, /photos/]],
    [() => panel.field('Had a denial').check(), [/March/]],
  ] as const) {
    await filter();
    await expect(rows).toHaveText([...titles]);
    await panel.button('Clear filters').click();
    await expect(rows).toHaveCount(3);
  }

  await act(SAMPLE_TASK, 'Rename…');
  await panel.field('Name').fill('Accounts');
  await press('Enter');
  await expect(rows.first()).toContainText('Accounts');
  await act('Sort the photos', 'Pin');
  await expect(rows.first().getByRole('button', { name: /^Sort the photos/ })).toBeFocused();
  await act('Accounts', 'Delete…');
  await panel.button('Delete for good').click();
  await expect(rows).toHaveText([/photos/, /licence/]);

  await press('Control+,');
  const storage = page.getByRole('region', { name: 'Storage' });
  await panel.field('Delete old sessions').selectOption('After 7 days without activity');
  await expect(storage).toContainText(/keeps 2 sessions.*would delete 1 session/);
  await panel.button('Delete 1 session and set the rule').click();
  await expect(storage).toContainText('keeps 1 session');
  await panel.button('Delete all sessions…').click();
  await panel.button('Delete all for good').click();
  await expect(storage).toContainText('keeps 0 sessions');
  await press('Control+k');
  await expect(page.getByText('No sessions yet')).toBeVisible();
});

test('a session is reviewed, and its report opens offline with nothing in it running', async ({ open }) => {
  const { home, sample } = await homeWithHistory();
  rmSync(blobPath(home, sample.screens[1]!.hash));
  const panel = await open({ home });
  const { page } = panel;
  const summary = page.getByRole('region', { name: 'Summary' });
  const frames = page.getByRole('listbox', { name: 'Film strip' }).getByRole('option');

  await panel.open('History');
  await panel.button(/^Email the March/).click();
  await expect(summary.getByRole('listitem')).toHaveText([
    /Edit march.csv.*Overwrites · Ran unasked · Rule: /,
    /rm -r drafts.*Deletes · You denied it · “Keep the drafts”/,
    /Click “Send”.*Sends something · You approved it/,
  ]);
  expect(await panel.violations()).toEqual([]);
  await summary.getByRole('button', { name: 'Click “Send”' }).click();
  await expect(panel.stage.getByRole('img', { name: 'Marked at 272, 630' })).toBeVisible();
  await page.keyboard.press('ArrowLeft');
  await expect(panel.stage).toContainText('Step 6 ·');
  await panel.step(7).click();
  await panel.choose('Show', 'After');
  await expect(panel.stage.getByRole('img', { name: 'Changed area of 700 by 190' })).toBeVisible();
  await frames.first().hover();
  await expect(page.getByText('4 march.csv')).toBeVisible();
  await panel.step(4).click();
  await panel.choose('Show', 'After');
  await expect(panel.stage).toContainText('This picture is missing.');

  await panel.choose('Steps to show', 'Errors');
  await expect(frames).toHaveText([/csvsum/]);
  await panel.choose('Steps to show', 'Approvals');
  await expect(panel.stage).toContainText('Step 3 ·');
  await panel.button('Play the steps').click();
  await expect(panel.stage).toContainText('Step 7 ·');
  await expect(panel.button('Play the steps')).toBeVisible();

  const file = join(tempFolder(), 'report');
  await panel.button('Export').click();
  await exportTo(panel, file);
  await panel.choose('Format', 'JSON');
  await exportTo(panel, `${file}.json`);
  expect(JSON.parse(readFileSync(`${file}.json`, 'utf8')).session.id).toBe('sample');
  // The missing picture is the only fault that the page may report.
  expect(panel.errors.splice(0).filter((error) => !error.includes('404'))).toEqual([]);

  const site = await startSite();
  const browser = await chromium.launch({
    executablePath: which('google-chrome', 'chromium', 'chromium-browser'),
    args: chromiumFlags(site).filter((flag) => !flag.startsWith('--user-data-dir')),
  });
  try {
    const report = await (await browser.newContext({ offline: true })).newPage();
    const seen: string[] = [];
    report.on('request', (request) => request.url().startsWith('data:') || seen.push(request.url()));
    report.on('console', (message) => seen.push(message.text()));
    const address = pathToFileURL(`${file}.html`).href;
    await report.goto(address);
    await expect(report).toHaveTitle(SAMPLE_TASK);
    await expect(report.getByText(`A page said: ${HOSTILE}`)).toBeVisible();
    await expect(report.getByRole('cell', { name: '北京贸易' })).toBeVisible();
    await expect(report.getByText('تم إرسال')).toHaveCSS('direction', 'rtl');
    await expect(report.locator('script, img, a:not([href^="#step-"])')).toHaveCount(0);
    await expect(report.getByText('This picture is missing.')).toBeAttached();
    await report.getByRole('link', { name: 'Step 7' }).click();
    await expect(report.getByRole('img', { name: 'After, with the change' }).last()).toBeInViewport();
    expect(seen).toEqual([address]);
    expect(await violationsIn(report)).toEqual([]);
  } finally {
    await browser.close();
    await site.stop();
  }
});
