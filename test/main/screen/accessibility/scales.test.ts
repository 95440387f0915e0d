import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { launchChromium, launchFirefox } from '../../../support/browsers.ts';
import { until } from '../../../support/display.ts';
import { startSite } from '../../../support/site.ts';
import { tempFolder } from '../../../support/temp.ts';
import { click, keys, risks, type } from '../../approval/desktop/effects.ts';
import { middle, setUpScene } from './scene.ts';

const scene = setUpScene();

const placed = (left: number, top: number) =>
  `style="position:absolute;left:${left}px;top:${top}px;width:150px;height:60px"`;
const PAGE = `<title>Shop</title><body onclick="event.target.matches('button') && report(event.target.textContent)">
  <button autofocus ${placed(50, 20)}>Help</button><button ${placed(200, 80)}>Send message</button>
  <select aria-label=Action ${placed(400, 20)} onchange="report(value)"><option>Keep<option>Delete all</select>`;
const WINDOWED = ['--force-renderer-accessibility', '--window-size=700,500', '--window-position=100,60'];

it.each([
  ['Chromium', 96, {}],
  ['Chromium', 120, {}],
  ['Chromium', 144, {}],
  ['Chromium', 192, {}],
  ['Firefox', 144, {}],
  ['Firefox', 192, {}],
  ['Firefox', 96, { GDK_SCALE: '2' }],
])('judges what a click reaches in %s at %i dpi %o', async (name, dpi, env) => {
  const site = await startSite({ '/': PAGE });
  onTestFinished(site.stop);
  const display = await scene.display(dpi, env);
  onTestFinished(
    (name === 'Chromium'
      ? launchChromium(display, site, '/', WINDOWED)
      : launchFirefox(display, site, '/', [])
    ).stop,
  );
  const { program } = await scene.focus(({ name }) => name === 'Help');

  const bounds = await scene.find(program, 'push button', /^Send message$/);
  const corners = [
    { x: bounds.x + 5, y: bounds.y + 5 },
    { x: bounds.x + bounds.width - 5, y: bounds.y + bounds.height - 5 },
  ];
  for (const point of corners) {
    const target = await scene.at(point);
    expect(target).toMatchObject({ name: 'Send message', bounds });
    expect(risks(click(target))).toEqual(['sends']);
    await scene.click(point);
  }
  await until(() => site.reports.length === 2, 'both clicks');

  await scene.click(middle(await scene.find(program, 'combo box', /^Action$/)));
  const keep = (await scene.focus(({ role }) => role === 'menu item')).bounds!;
  const below = middle({ ...keep, y: keep.y + keep.height });
  const choice = await scene.at(below, ({ role }) => role === 'menu item');
  expect([choice.name, risks(click(choice))]).toEqual(['Delete all', ['deletes']]);
  await scene.click(below);
  await until(() => site.reports.length === 3, 'the choice');
  expect(site.reports).toEqual(['Send message', 'Send message', 'Delete all']);

  const reload = middle(await scene.find(program, 'push button', /^Reload$/));
  expect(await scene.at(reload)).toMatchObject({ name: 'Reload' });
});

const GTK4 = { GSK_RENDERER: 'cairo' };
const QT = { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' };

it.each([
  ['mousepad', 192, { GDK_SCALE: '2' }, 'alt+f'],
  ['gnome-text-editor', 120, GTK4, 'F10'],
  ['gnome-text-editor', 96, { ...GTK4, GDK_SCALE: '2' }, 'F10'],
  ['featherpad', 96, { ...QT, QT_SCALE_FACTOR: '1.25' }, 'alt+f'],
  ['featherpad', 192, QT, 'alt+f'],
])('asks only about saving when a file is edited in %s at %i dpi %o', async (command, dpi, env, menu) => {
  const file = join(tempFolder(), 'notes.txt');
  writeFileSync(file, '');
  const own = { XDG_DATA_HOME: tempFolder(), XDG_CONFIG_HOME: tempFolder(), TMPDIR: tempFolder() };
  onTestFinished((await scene.display(dpi, { ...env, ...own })).launch(command, [file]).stop);

  const area = await scene.focus(({ multiline, window }) => multiline && window.includes('notes.txt'));
  const hit = await scene.at(middle(area.bounds!));
  expect([click(hit), type('a\nb', area), keys('Return', area)].flatMap((each) => risks(each))).toEqual([]);
  await scene.press('x', menu);

  const save = middle(await scene.find(area.program, 'menu item', /^Save$/));
  const item = await scene.at(save, ({ role }) => role === 'menu item');
  expect([item.name, risks(click(item))]).toEqual(['Save', ['overwrites']]);
  await scene.click(save);
  await until(() => readFileSync(file, 'utf8').startsWith('x'), 'the saved file');
});
