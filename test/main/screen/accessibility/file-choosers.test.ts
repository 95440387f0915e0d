import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { launchChromium, launchFirefox } from '../../../support/browsers.ts';
import { until } from '../../../support/display.ts';
import { startSite } from '../../../support/site.ts';
import { click, inProgram, judge, keys, risks, type } from '../../approval/desktop/effects.ts';
import { middle, setUpScene } from './scene.ts';

const scene = setUpScene();

async function openChooser(launch: typeof launchChromium, flags: string[]) {
  const site = await startSite({
    '/': '<title>Shop</title><input type=file aria-label=Receipt autofocus onchange="report(files[0].name)">',
  });
  onTestFinished(site.stop);
  const display = await scene.display();
  writeFileSync(join(display.home, 'receipt.txt'), 'paid');
  onTestFinished(launch(display, site, '/', flags).stop);
  const input = await scene.focus(({ name, bounds }) => name.includes('Receipt') && bounds);
  await scene.click(middle(input.bounds!));
  const chooser = await scene.focus(({ choosesFileFor }) => choosesFileFor);
  return { site, display, chooser, page: input };
}

it('does not take Chromium’s chooser for the page that lies just behind it', async () => {
  const flags = ['--force-renderer-accessibility', '--window-size=1000,800', '--window-position=100,60'];
  const { display, chooser } = await openChooser(launchChromium, flags);
  const id = await display.findWindow(chooser.window);
  await display.run('xdotool', 'windowsize', id, '1000', '800', 'windowmove', id, '100', '40');
  const moved = await scene.focus(({ bounds }) => bounds?.width === 1000 && bounds.x < 110);
  const open = await scene.at({ x: 1050, y: 835 }, () => true);

  for (const target of [moved, open])
    expect(target).toMatchObject({ readable: false, window: chooser.window });
  for (const effect of [click(open), keys('Return', moved), keys('alt+o', moved), type('/a.txt\n', moved)])
    expect(judge(effect)).toMatchObject({ findings: [{ risk: 'sends' }], unreadable: false });
  for (const effect of [keys('ctrl+l', moved), type('/my file.txt', moved), keys('Escape', moved)])
    expect(risks(effect)).toEqual([]);
});

it('asks about each way to attach a file in Firefox’s chooser, but not about selecting one', async () => {
  const { site, chooser } = await openChooser(launchFirefox, []);
  const at = async (role: string, name: RegExp) =>
    scene.at(middle(await scene.find(chooser.program, role, name)));
  await scene.press('alt+Home');
  const file = await at('table cell', /^receipt\.txt$/);
  const [open, cancel] = [await at('push button', /^Open$/), await at('push button', /^Cancel$/)];
  await scene.click(middle(file.bounds!));
  const focus = await scene.focus(({ name }) => name === 'receipt.txt');

  expect([risks(click(file)), risks(click(cancel)), risks(keys('Down', focus))]).toEqual([[], [], []]);
  for (const effect of [click(open), click(file, { count: 2 }), keys('Return', focus), keys('space', focus)])
    expect(risks(effect)).toEqual(['sends']);
  expect(judge(click(file), click(file)).findings[0]?.reason).toContain('attach “receipt.txt”');
  await scene.click(middle(open.bounds!));
  expect(await until(() => site.reports[0])).toBe('receipt.txt');
});

it('knows a chooser by what it is, in any language, and takes an editor’s for no upload', () => {
  const button = (program: string, name: string) =>
    click(
      inProgram('Portal', 'push button', name, { choosesFileFor: program, dialog: 'Plik', submit: name }),
    );
  expect(risks(button('Chromium', 'Otwórz'))).toEqual(['sends']);
  expect([risks(button('Chromium', 'Save')), risks(button('Mousepad', 'Otwórz'))]).toEqual([
    ['dialog?'],
    ['dialog?'],
  ]);
});
