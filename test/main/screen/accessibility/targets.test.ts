import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import {
  EMPTY_HISTORY,
  type InputEffect,
  judgeInput,
} from '../../../../src/main/approval/desktop/judge-input.ts';
import { socketOf } from '../../../../src/main/screen/accessibility/bus.ts';
import type { Targets } from '../../../../src/main/screen/accessibility/queries.ts';
import { openTargets, unreadablePrograms } from '../../../../src/main/screen/accessibility/targets.ts';
import { launchChromium, launchFirefox } from '../../../support/browsers.ts';
import { startDisplay, type TestDisplay, until } from '../../../support/display.ts';
import { type Site, startSite } from '../../../support/site.ts';
import { tempFolder } from '../../../support/temp.ts';
import { click, keys } from '../../approval/desktop/effects.ts';

const { signal } = new AbortController();
const PATIENCE = { timeout: 30_000, interval: 100 };
let display: TestDisplay;
let targets: Targets;

const at = (x: number, y: number) => expect.poll(() => targets.at({ x, y }, signal), PATIENCE);
const focus = () => expect.poll(() => targets.focused(signal), PATIENCE);
const press = (chord: string) => display.run('xdotool', 'key', chord);
const focusedBounds = async () => (await until(async () => (await targets.focused(signal)).bounds))!;

beforeAll(async () => {
  display = await startDisplay({ bus: true });
  targets = await openTargets(display.address);
});
afterAll(async () => {
  await targets.close();
  await display.stop();
});

const ROWS = [
  '<button aria-label="Cancel"><b>Pay now</b></button>',
  '<form><input type=password aria-label=Password value=canary-7Q2 autofocus><button type=button>Help</button><button>Sign in</button></form>',
  '<div role=dialog><button>OK</button><p>Delete <b>40</b> files?</p></div>',
  '<a href="/next?a=1">Read <i>on</i></a>',
  '<label><input type=checkbox>I agree to all of it</label>',
  '<div><textarea aria-label=Message></textarea><button>Send</button></div>',
  '<button style="position:absolute;z-index:1">On top</button><button style="position:absolute">Covered</button>',
  '<div class=modal><button>Yes</button> This cannot be undone.</div>',
  '<button title=Delete style="width:50px">✕</button><button form=f style="width:50px">Out</button><form id=f style="display:inline"><input type=hidden></form><form style="display:inline"><button style="width:50px">Go</button><select><option>Keep<option selected>Erase</select></form>',
];
const PAGE = ROWS.map(
  (row, index) => `<div style="position:absolute;left:0;width:600px;top:${index * 90}px">${row}</div>`,
).join('');

describe.each([
  ['Chromium', launchChromium, ['--kiosk', '--force-renderer-accessibility']],
  ['Firefox', launchFirefox, ['--kiosk']],
])('%s', (_, launch, flags) => {
  let site: Site;
  let browser: ReturnType<typeof launch>;
  const row = (index: number, x = 20) => at(x, index * 90 + 10);

  beforeAll(async () => {
    site = await startSite({ '/': `<title>Shop</title>${PAGE}` });
    browser = launch(display, site, '/', flags);
    await display.findWindow('Shop');
  });
  afterAll(async () => {
    await browser.stop();
    await site.stop();
  });

  it('climbs to the control, and gives what it shows beside what it is named', async () => {
    await row(0).toMatchObject({
      readable: true,
      role: 'push button',
      name: 'Cancel',
      caption: 'Pay now',
      url: site.url(),
      bounds: { x: 0, y: 0 },
    });
    await row(3, 45).toMatchObject({ role: 'link', link: site.url('/next?a=1') });
    await row(4, 80).toMatchObject({ role: 'check box', name: 'I agree to all of it' });
    await row(6).toMatchObject({ name: 'On top' });
  });

  it('reads the dialog, the form or the button around it', async () => {
    await row(2).toMatchObject({ name: 'OK', dialog: expect.stringMatching(/Delete.*files\?/) });
    await row(7).toMatchObject({ name: 'Yes', dialog: 'This cannot be undone.' });
    await row(5).toMatchObject({ role: 'entry', multiline: true, submit: 'Send' });
  });

  it('reads a sign’s tooltip, a button that stands outside its form, and what a form’s list shows', async () => {
    await row(8).toMatchObject({ name: '✕', caption: 'Delete' });
    await row(8, 75).toMatchObject({ name: 'Out', submit: 'Out' });
    await row(8, 125).toMatchObject({ name: 'Go', chosen: ['Erase'] });
  });

  it('knows a password field, and never gives its content', async () => {
    await row(1).toMatchObject({ role: 'password text' });
    await display.run('xdotool', 'mousemove', '20', '100', 'click', '1');
    await focus().toMatchObject({ role: 'password text', submit: 'Sign in', form: { password: true } });
    expect(JSON.stringify(await targets.focused(signal))).not.toMatch(/canary|•/);
  });
});

describe('GTK', () => {
  let editor: ReturnType<TestDisplay['launch']>;
  beforeAll(() => {
    editor = display.launch('mousepad');
  });
  afterAll(() => editor.stop());

  it('reads the text area, and the open menu in front of it', async () => {
    await focus().toMatchObject({
      program: expect.stringMatching(/mousepad/i),
      role: 'text',
      multiline: true,
    });
    const area = await focusedBounds();
    await at(area.x + 50, area.y + 50).toMatchObject({ role: 'text', editable: true });
    await press('alt+f');
    await focus().toMatchObject({ role: 'menu item', name: 'New' });
    const item = await focusedBounds();
    await at(item.x + 30, item.y + item.height + 5).toMatchObject({ role: 'menu item', name: 'New Window' });
    await press('Escape');
    await focus().toMatchObject({ role: 'text' });
  });

  it('reads a dialog with its default button', async () => {
    await press('x');
    await press('ctrl+w');
    await focus().toMatchObject({
      dialog: expect.stringMatching(/^Save Changes: Do you want to save the changes/),
      submit: expect.stringContaining('Save'),
    });
  });

  it('falls back to the window while the program is frozen, and recovers', async () => {
    editor.child.kill('SIGSTOP');
    expect(await targets.focused(signal)).toMatchObject({ readable: false, window: 'Save Changes' });
    expect(await unreadablePrograms(display.address)).toMatchObject([
      { fix: expect.stringContaining('not answering') },
    ]);
    editor.child.kill('SIGCONT');
    await focus().toMatchObject({ readable: true });
  });
});

/** Opens PCManFM on a list of two files, and gives the program's name. */
async function openFileManager(columns: string) {
  const [config, folder] = [tempFolder(), tempFolder()];
  mkdirSync(join(config, 'pcmanfm/default'), { recursive: true });
  writeFileSync(
    join(config, 'pcmanfm/default/pcmanfm.conf'),
    `[ui]\nwin_width=1000\nview_mode=list\ncolumns=${columns};\n`,
  );
  for (const name of ['notes.txt', 'setup.sh']) writeFileSync(join(folder, name), 'echo');
  const manager = display.launch('pcmanfm', [folder], {
    GTK_MODULES: 'gail:atk-bridge',
    XDG_CONFIG_HOME: config,
  });
  onTestFinished(manager.stop);
  return until(async () => {
    const { program, readable } = await targets.focused(signal);
    return /pcmanfm/i.test(program) && readable && program;
  });
}

async function boundsOf(program: string, role: string, name: string) {
  const query = { program, role, named: (each: string) => each === name };
  return (await until(async () => (await targets.find(query, signal)).controls[0], name)).bounds;
}

it.each(['name:300;size:100;desc:200', 'size:100;desc:200;name:300'])(
  'names the file from every cell of its row, with the columns %s',
  async (columns) => {
    const program = await openFileManager(columns);
    for (const name of ['notes.txt', 'setup.sh']) {
      const bounds = await boundsOf(program, 'table cell', name);
      const left = bounds.x - (columns.startsWith('name') ? 0 : 300);
      for (const x of [50, 200, 350, 500])
        await at(left + x, bounds.y + bounds.height / 2).toMatchObject({ role: 'table cell', name });
    }
  },
);

it('doubts a choice on a file’s Permissions tab, but not looking at it', async () => {
  const program = await openFileManager('name:300;size:100');
  const risks = (effect: InputEffect) => judgeInput(effect, EMPTY_HISTORY).findings.map(({ risk }) => risk);
  async function clickOn(role: string, name: string) {
    const bounds = await boundsOf(program, role, name);
    const point = { x: Math.round(bounds.x + bounds.width / 2), y: Math.round(bounds.y + bounds.height / 2) };
    await at(point.x, point.y).toMatchObject({ role });
    const target = await targets.at(point, signal);
    await display.run('xdotool', 'mousemove', `${point.x}`, `${point.y}`, 'click', '1');
    return target;
  }
  await clickOn('table cell', 'notes.txt');
  await press('alt+Return');
  expect(risks(click(await clickOn('page tab', 'Permissions')))).toEqual([]);
  const list = await clickOn('combo box', 'Anyone');
  expect([risks(click(list)), risks(keys('Down', list))]).toEqual([[], ['unknown']]);
  expect(risks(click(list, { gesture: 'drag', dropTarget: list }))).toEqual(['unknown']);
  await focus().toMatchObject({ role: 'menu item', tab: 'Permissions' });
  const choice = await targets.focused(signal);
  const { x, y } = choice.bounds!;
  await at(x + 20, y + 8).toMatchObject({ role: 'menu item', tab: 'Permissions' });
  expect([click(choice), keys('Return', choice), keys('Up', choice)].map(risks)).toEqual([
    ['unknown'],
    ['unknown'],
    [],
  ]);
  await press('Escape');
});

it('knows a terminal by its class, and the frame and the desktop as the window manager’s', async () => {
  const xterm = display.launch('xterm', ['-T', 'Shell']);
  await focus().toMatchObject({ readable: false, program: 'XTerm', window: 'Shell', place: 'terminal' });
  const { x, y } = await focusedBounds();
  await at(x + 100, y - 8).toMatchObject({ readable: true, place: 'window-manager', window: 'Shell' });
  await at(1275, 795).toMatchObject({ readable: true, place: 'window-manager' });
  await xterm.stop();
});

it('lists a program that cannot be read, with a fix', async () => {
  const editor = display.launch('mousepad', [], { NO_AT_BRIDGE: '1' });
  await focus().toMatchObject({ readable: false, program: expect.stringMatching(/mousepad/i) });
  expect(await unreadablePrograms(display.address)).toMatchObject([
    { window: expect.stringContaining('Mousepad'), fix: expect.stringContaining('NO_AT_BRIDGE') },
  ]);
  await editor.stop();
});

it('knows JWM’s bar and menu, and survives the display’s end', async () => {
  const bare = await startDisplay({ wm: false });
  const own = await openTargets(bare.address);
  try {
    const settings = join(bare.home, 'jwmrc');
    const menu = '<RootMenu onroot="1"><Program label="Shell">xterm</Program></RootMenu>';
    writeFileSync(
      settings,
      `<JWM>${menu}<Tray x="0" y="-1" height="30"><TrayButton label="Shell">exec:xterm</TrayButton><TaskList/></Tray></JWM>`,
    );
    bare.launch('jwm', ['-f', settings]);
    const expected = { program: 'JWM', readable: true, place: 'window-manager' };
    await expect
      .poll(() => own.at({ x: 15, y: 785 }, signal), PATIENCE)
      .toMatchObject({ ...expected, role: 'frame' });
    await bare.run('xdotool', 'mousemove', '300', '300', 'click', '1');
    await expect
      .poll(() => own.at({ x: 305, y: 305 }, signal), PATIENCE)
      .toMatchObject({ ...expected, role: 'menu' });
    const [entry, focus] = [await own.at({ x: 305, y: 305 }, signal), await own.focused(signal)];
    const effects = [click(entry), keys('Return', focus), keys('Down', focus), keys('Escape', focus)];
    expect(effects.map((effect) => judgeInput(effect, EMPTY_HISTORY).findings.length)).toEqual([1, 1, 0, 0]);
    await bare.stop();
    expect(await own.focused(signal)).toMatchObject({ readable: false, program: '' });
  } finally {
    await own.close();
    await bare.stop();
  }
});

it.each([
  ['unix:path=/run/a%20b/bus,guid=1', '/run/a b/bus'],
  ['unix:guid=1,abstract=/tmp/x', '\0/tmp/x'],
  ['unixexec:path=/bin/true', undefined],
  ['tcp:host=example.com,port=1', undefined],
  ['unix:path=%zz', undefined],
])('takes only a local socket from the bus address %s', (address, socket) =>
  expect(socketOf(address)).toBe(socket),
);
