import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { calls, held, say, tool } from '../support/api/index.ts';
import { openPanel, type Panel } from '../support/panel.ts';
import { tempFolder } from '../support/temp.ts';
import { startWayland, type WaylandSession } from '../support/wayland.ts';
import { test as base, expect } from './fixtures.ts';

const PASTE = ['-M', 'ctrl', 'v', '-m', 'ctrl'];
const ENTER = ['-k', 'Return'];

const test = base.extend<{ wayland: WaylandSession; panel: Panel }>({
  async wayland({}, use) {
    const wayland = await startWayland();
    await use(wayland);
    await wayland.stop();
  },
  async panel({ wayland, api }, use) {
    const env = { ANTHROPIC_BASE_URL: api.url, DESKHAND_DISPLAYS: wayland.display };
    const panel = await openPanel(wayland, { firstRun: true, env });
    await use(panel);
    await panel.close();
    expect(panel.errors).toEqual([]);
  },
});

test('under Wayland, from the first run to a takeover on a private desktop', async ({
  wayland,
  panel,
  api,
}) => {
  const main = panel.page.getByRole('main');
  /** Each run of wtype is a new keyboard. Its keymap has to arrive before its keys, and it stays plugged in. */
  const keys = (...args: string[]) => wayland.launch('wtype', ['-k', 'Shift_L', ...args, '-s', '3600000']);
  const copy = async (text: string) => {
    wayland.launch('wl-copy', ['--foreground', text]);
    await expect.poll(() => panel.app.evaluate(({ clipboard }) => clipboard.readText())).toBe(text);
  };

  await test.step('the first run, in a native window', async () => {
    await expect.poll(() => wayland.run('swaymsg', '-t', 'get_tree')).toContain('"shell": "xdg_shell"');
    await panel.button('Next').click();
    await expect(main).toContainText('Tasks can run');
    await expect(main).toContainText('Use a private desktop, which works fully here.');
    await panel.button('Next').click();
    await panel.field('API key').focus();
    await copy(api.key);
    keys(...PASTE);
    await expect(panel.field('API key')).toHaveValue(api.key);
    keys(...ENTER);
    await expect(main).toContainText('The key works, and is saved.');
    await panel.button('Next').click();
    await panel.button(/^Look something up/).click();
  });

  await test.step('XWayland is not offered, and one who names it is told', async () => {
    await panel.choose('Desktop', 'Existing display');
    await expect(main).toContainText('No X display was found');
    await panel.field('Another display').fill(wayland.display);
    await panel.button('Connect').click();
    await expect(main).toContainText('not the whole screen');
    await panel.button('Start task').click();
    await expect(panel.outcome('Could not go on')).toContainText('use a private desktop');
    await expect(panel.page.getByText('not the whole screen').first()).toBeVisible();
    expect(api.requests).toEqual([]);
  });

  const folder = tempFolder();
  await test.step('a notification leads to the card', async () => {
    const command = `xterm -maximized -e 'head -n 1 >typed' & xdotool search --sync --onlyvisible --class xterm windowactivate --sync`;
    const first = held(calls(tool('bash', { command })));
    api.script(first, calls(tool('ask_person', { question: 'Please type.', takeover: true })), say('Typed.'));
    await panel.app.evaluate(({ dialog }, folder) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
    }, folder);
    await panel.open('New task');
    await panel.field('Task').fill('Take a note');
    await panel.choose('Desktop', /Throwaway/);
    await panel.choose('Network', 'Off');
    await panel.choose('Ask before', 'Every action');
    await panel.button('Choose a work folder').click();
    await expect(panel.button('Change the work folder')).toBeVisible();
    await panel.button('Start task').click();
    await first.reached;
    await panel.open('History');
    await wayland.run('dunstctl', 'close-all');
    first.release();
    await expect.poll(() => wayland.run('dunstctl', 'count', 'displayed')).toBe('1');
    await wayland.run('dunstctl', 'action');
    await expect(panel.card).toContainText('xterm');
    await panel.button('Approve').click();
  });

  await test.step('the live view takes the keyboard and the clipboard', async () => {
    await panel.outcome('Claude needs your help').getByRole('button', { name: 'Take over' }).click();
    await expect(panel.page.getByRole('img', { name: 'The screen, live' })).toBeVisible();
    await expect(panel.field('Keyboard of the desktop')).toBeFocused();
    await copy(' 電 pasted');
    const keyboard = panel.field('Keyboard of the desktop');
    await keyboard.evaluate((box) =>
      box.addEventListener('keyup', (event) => box.setAttribute('data-last', (event as KeyboardEvent).key)),
    );
    keys('Aé@x', '-k', 'BackSpace', ...PASTE, ...ENTER);
    await expect(keyboard).toHaveAttribute('data-last', 'Enter');
    await panel.button('Hand back').click();
    await expect(panel.outcome('Finished')).toContainText('Typed.');
    const typed = join(folder, 'typed');
    await expect.poll(() => existsSync(typed) && readFileSync(typed, 'utf8')).toBe('Aé@ 電 pasted\n');
  });
});
