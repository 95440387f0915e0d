import { Transformer } from '@napi-rs/image';
import { openStore } from '../../src/main/store/store.ts';
import type { EventBody } from '../../src/shared/sessions/events.ts';
import { DEFAULT_SETTINGS } from '../../src/shared/tasks/settings.ts';
import { TaskDefaults } from '../../src/shared/tasks/tasks.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

const SESSION = 'long-session';

test('a session of 5,000 steps that another process owns is followed, scrolled and walked', async ({
  open,
}) => {
  const home = tempFolder();
  const store = await openStore(home);
  const bytes = await Transformer.fromRgbaPixels(Buffer.alloc(320 * 200 * 4, 200), 320, 200).png();
  const picture = await store.putPicture(SESSION, { bytes, mediaType: 'image/png', width: 320, height: 200 });
  const step = (number: number, result = {}): EventBody[] => [
    ...(number % 7 ? [] : [{ type: 'commentary', text: 'On we go. '.repeat(1 + (number % 20)) } as const]),
    {
      type: 'step_proposed',
      step: number,
      call: `call-${number}`,
      tool: 'left_click',
      input: {},
      description: {
        kind: 'click',
        title: `Click row ${number}`,
        summary: `Click row ${number}`,
        effect: { type: 'none' },
      },
    },
    { type: 'step_started', step: number, allowed: { by: 'mode', reason: 'Not asked' } },
    { type: 'step_finished', step: number, outcome: 'done', result: [], durationMs: 5, picture, ...result },
  ];
  await store.append(SESSION, [
    {
      type: 'session_started',
      display: ':1',
      task: 'A long one',
      options: TaskDefaults.parse(DEFAULT_SETTINGS),
      workFolder: home,
    },
    ...Array.from({ length: 5000 }, (_, index) => step(index + 1)).flat(),
  ]);

  try {
    const panel = await open({ home });
    const strip = panel.page.getByRole('listbox', { name: 'Film strip' });
    const frame = (number: number) => strip.getByRole('option', { name: `Step ${number}:` });
    await panel.open('A long one');
    await expect(panel.step(5000)).toBeInViewport();
    await expect(panel.page.getByText('it is answered at that terminal')).toBeVisible();
    await expect(panel.field('Message to Claude')).toBeDisabled();
    expect(await panel.page.getByRole('option').count()).toBeLessThan(80);

    const diff = '--- a\n+++ b\n@@ -1 +1 @@\n-old words\n+new words\n';
    const edit = { type: 'edit', path: '/notes.txt', diff, added: 1, removed: 1, before: null, after: null };
    await store.append(SESSION, step(5001, { view: edit }));
    await expect(panel.step(5001)).toBeInViewport();
    await expect(frame(5001)).toBeInViewport();
    await expect(panel.stage).toContainText(/−old words.*\+new words/);
    expect(await panel.violations()).toEqual([]);

    await panel.timeline.hover();
    await panel.page.mouse.wheel(0, -3000);
    await expect(panel.button('Go to the latest')).toBeVisible();
    await store.append(
      SESSION,
      step(5002, { view: { type: 'page', title: 'Prices', url: 'https://example.com/', text: 'Tea 3' } }),
    );
    await expect(panel.stage).toContainText(/Prices.*example.com.*Tea 3/);
    await expect(panel.step(5002)).not.toBeInViewport();

    await panel.timeline.focus();
    for (const key of ['Home', 'ArrowDown', 'ArrowDown']) await panel.page.keyboard.press(key);
    await expect(panel.stage).toContainText('Step 2 ·');
    await strip.press('ArrowRight');
    await store.append(SESSION, step(5003));
    await expect(panel.page.getByText('5,003 steps')).toBeVisible();
    await panel.page.reload();
    await expect(panel.stage).toContainText('Step 3 ·');
    await expect(panel.step(3)).toBeInViewport();
    await expect(frame(3)).toBeInViewport();

    await panel.timeline.press('End');
    await expect(panel.step(5003)).toBeInViewport();
    await expect(frame(5003)).toBeInViewport();
    await store.append(SESSION, [
      { type: 'session_ended', status: 'failed', answer: 'The list never ends.' },
    ]);
    await expect(panel.outcome('Could not do it')).toContainText('The list never ends.');
  } finally {
    await store.close();
  }
});
