import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { calls, computer, held, say, tool } from '../support/api/index.ts';
import { deskhandWith } from '../support/deskhand.ts';
import { startDisplay, type TestDisplay } from '../support/display.ts';
import { openPanel, type Panel } from '../support/panel.ts';
import { startRecorder } from '../support/recorder.ts';
import { tempFolder } from '../support/temp.ts';
import { test as base, expect } from './fixtures.ts';

const BLANK = '#6a7380';
const bash = (command: string) => tool('bash', { command });

/** The panel and the task share one display, which is as large as the model's pictures. */
const test = base.extend<{ shared: TestDisplay }>({
  async shared({}, use) {
    const shared = await startDisplay({ bus: true });
    await use(shared);
    await shared.stop();
  },
  async panel({ shared, api }, use) {
    const panel = await openPanel(shared, { displays: [shared], env: api.env });
    await use(panel);
    await panel.close();
    expect(panel.errors).toEqual([]);
  },
});

const xdotool = (display: TestDisplay, words: string) => display.run('xdotool', ...words.split(' '));
const focusOf = (display: TestDisplay) => xdotool(display, 'getwindowfocus getwindowname');
const panelWindow = (display: TestDisplay) => xdotool(display, 'search --onlyvisible --class deskhand');

async function isOnTop(display: TestDisplay) {
  const stack = await display.run('xprop', '-root', '_NET_CLIENT_LIST_STACKING');
  return Number(stack.split(' ').at(-1)) === Number(await panelWindow(display).catch(() => -1));
}

/** With the display's own mouse, which raises and focuses the panel as a person's would. */
async function realClick(panel: Panel, display: TestDisplay, button: Locator) {
  await expect(button).toBeEnabled();
  await expect.poll(() => isOnTop(display)).toBe(true);
  let tries = 0;
  // A window that has just been restored is still on its way to its place.
  await expect(async () => {
    const box = (await button.boundingBox())!;
    const page = await panel.app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0]!.getContentBounds(),
    );
    const top = page.y + page.height - (await panel.page.evaluate<number>('innerHeight'));
    const [x, y] = [page.x + box.x + box.width / 2 + (tries++ % 2), top + box.y + box.height / 2].map(
      Math.round,
    );
    await xdotool(display, `mousemove ${x} ${y}`);
    await expect
      .poll(() => button.evaluate((element) => element.matches(':hover')), { timeout: 1000 })
      .toBe(true);
  }).toPass();
  await xdotool(display, 'click 1');
}

async function cardIsReady(panel: Panel, text: string) {
  await expect(
    panel.card.getByRole('heading').or(panel.card.getByLabel('The exact command')).last(),
  ).toContainText(text);
  await expect(panel.button('Approve')).toHaveAttribute('aria-keyshortcuts', 'Control+Alt+Y');
}

test('after Start, approval by mouse, a follow-up and Resume, input reaches the window under the panel', async ({
  panel,
  shared,
  api,
}) => {
  const recorder = await startRecorder(shared, { geometry: '500x300+400+200' });
  const window = await panelWindow(shared);
  await xdotool(shared, `windowactivate --sync ${window}`);
  const last = held(calls(computer('type', { text: '!' })));
  api.script(
    calls(computer('left_click', { coordinate: [600, 350] }), computer('type', { text: 'hello' })),
    say('Done.'),
    calls(computer('type', { text: ' again' })),
    last,
    say('Done again.'),
  );
  await panel.addTask('Greet', { display: shared, ask: 'Every action' });
  for (const action of ['Click', 'Type']) {
    await cardIsReady(panel, action);
    await expect.poll(() => isOnTop(shared)).toBe(true);
    expect(await focusOf(shared)).toBe('Recorder');
    await realClick(panel, shared, panel.button('Approve'));
  }
  await expect(panel.outcome('Finished')).toBeVisible();
  expect(api.requests[0]!.sees(BLANK)).toBe(false);
  expect(await recorder.clicks()).toEqual([{ x: 600, y: 350, button: 1 }]);

  await realClick(panel, shared, panel.field('Message to Claude'));
  await panel.tell('Once more');
  await cardIsReady(panel, 'again');
  await realClick(panel, shared, panel.button('Approve'));
  await expect.poll(recorder.text).toBe('hello again');

  await last.reached;
  await xdotool(shared, `windowactivate --sync ${window}`);
  await panel.choose('Ask before', 'Never');
  await realClick(panel, shared, panel.button('Pause'));
  await expect(panel.button('Resume').first()).toBeVisible();
  last.release();
  await realClick(panel, shared, panel.button('Resume').first());
  await expect.poll(recorder.text).toBe('hello again!');
});

test('the shortcut approves with a menu open, once the keys are up, and only the card on show', async ({
  panel,
  shared,
  api,
}) => {
  const file = join(shared.home, 'words.txt');
  writeFileSync(file, 'old');
  shared.launch('mousepad', ['--disable-server', file], { GSETTINGS_BACKEND: 'memory' });
  await xdotool(shared, `windowsize ${await shared.findWindow('words.txt')} 100% 100%`);
  const keys = (...names: string[]) => names.map((text) => computer('key', { text }));
  const menuOpen = held(calls(...keys('a'), computer('type', { text: 'new' }), ...keys('ctrl+s', 'ctrl+q')));
  api.script(calls(...keys('alt+e')), menuOpen, say('Done.'));
  await panel.addTask('Replace the text', { display: shared, ask: 'Never' });
  await menuOpen.reached;
  await panel.choose('Ask before', 'Every action');
  menuOpen.release();

  // The key chooses Select All only while the Edit menu, which holds the keyboard, is still open.
  await cardIsReady(panel, 'Press A');
  await expect(panel.button('Approve')).toContainText('Ctrl+Alt+Y');
  await xdotool(shared, 'key ctrl+alt+y');
  await cardIsReady(panel, 'Type');
  await xdotool(shared, 'keydown ctrl+alt+y sleep 1.5 keyup y sleep 0.2');
  await expect(panel.step(3)).toContainText('Waiting');
  await xdotool(shared, 'keyup alt+ctrl');
  await cardIsReady(panel, 'Ctrl+S');
  await xdotool(shared, 'sleep 0.8 key ctrl+alt+y');
  await cardIsReady(panel, 'Ctrl+Q');
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('new');

  // Behind another window the card is not answered, but brought into sight.
  await xdotool(shared, `windowraise ${await shared.findWindow('words.txt')} sleep 0.8 key ctrl+alt+y`);
  await expect.poll(() => isOnTop(shared)).toBe(true);
  await xdotool(
    shared,
    `windowminimize --sync ${await panelWindow(shared)} sleep 0.8 key ctrl+alt+y sleep 0.8`,
  );
  await panel.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.restore());
  await expect.poll(() => isOnTop(shared)).toBe(true);
  await cardIsReady(panel, 'Ctrl+Q');
  await expect
    .poll(() => panel.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.isMinimized()))
    .toBe(false);
  await xdotool(shared, 'sleep 0.8 key ctrl+alt+n');
  await expect(panel.outcome('Finished')).toBeVisible();
  expect(api.requests.at(-1)!.results.at(-1)!.text).toContain('denied');
});

test('a command sees the panel blank and cannot use it, and Stop everything ends it', async ({
  panel,
  shared,
  api,
}) => {
  const late = join(tempFolder(), 'late');
  await panel.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.maximize());
  const refused = [
    computer('left_click', { coordinate: [600, 400] }),
    computer('left_click', { coordinate: [1270, 8] }),
    computer('type', { text: 'y' }),
  ];
  api.script(...refused.map((call) => calls(call)), calls(bash(`sleep 100; touch ${late}`)));
  const deskhand = deskhandWith({ ...shared.env, ...api.env, DESKHAND_HOME: panel.home });
  const command = deskhand.start(
    ['run', 'Look', '--display', shared.display, '--ask', 'never', '--json'],
    {},
  );
  await command.event('step_started');
  expect(api.requests[0]!.sees(BLANK)).toBe(true);
  expect(api.requests.slice(1).map(({ results }) => results[0]!.text)).toEqual(
    refused.map(() => expect.stringContaining('aimed at Deskhand’s own window')),
  );

  await xdotool(shared, 'key ctrl+alt+shift+s');
  expect((await command.finished).ended.status).toBe('stopped');
  expect(existsSync(late)).toBe(false);
  await panel.addTask('Next', { display: shared });
  await expect(panel.group('Queued')).toContainText('The queue is paused');
});
