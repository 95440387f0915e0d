import { expect, onTestFinished, test, vi } from 'vitest';
import { inspectDisplay, listDisplays } from '../../../../src/main/screen/displays.ts';
import { startDisplay } from '../../../support/display.ts';
import { startRecorder } from '../../../support/recorder.ts';
import { colourAt, openComputer } from './harness.ts';

async function start(size = '640x480', serverArgs: string[] = []) {
  const display = await startDisplay({ size, wm: false, serverArgs });
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await display.stop();
  });
  return display;
}

async function open(...args: Parameters<typeof openComputer>) {
  const computer = await openComputer(...args);
  onTestFinished(computer.close);
  return computer;
}

test.each([
  [2560, 1440],
  [3440, 1440],
  [1080, 1920],
])('on %ix%i the centre maps to the centre, and a point outside is refused', async (width, height) => {
  const display = await start(`${width}x${height}`);
  const recorder = await startRecorder(display);
  const { act } = await open(display.address);
  const picture = (await act('screenshot')).picture!;
  await act('left_click', { coordinate: [picture.width / 2, picture.height / 2] });
  await expect(act('left_click', { coordinate: [picture.width + 220, 100] })).rejects.toThrow(
    'off the screen',
  );
  expect(await recorder.clicks()).toEqual([{ x: width / 2, y: height / 2, button: 1 }]);
});

test.each(['auto', 'scrot'] as const)(
  'with %s capture, the chosen display is used whatever DISPLAY says',
  async (capture) => {
    const [red, blue] = [await start(), await start()];
    await red.run('xsetroot', '-solid', '#ff0000');
    await blue.run('xsetroot', '-solid', '#0000ff');
    const recorders = await Promise.all(
      [red, blue].map((display) => startRecorder(display, { geometry: '200x200+0+0' })),
    );
    vi.stubEnv('DISPLAY', red.display);
    vi.stubEnv('XAUTHORITY', red.xauthority);
    const { act } = await open(blue.address, { capture });
    expect(await colourAt((await act('screenshot')).picture, 400, 300)).toBe('#0000ff');
    await act('left_click', { coordinate: [100, 100] });
    expect(await Promise.all(recorders.map(({ clicks }) => clicks()))).toEqual([
      [],
      [{ x: 100, y: 100, button: 1 }],
    ]);
    await blue.run('xsetroot', '-solid', '#00ff00');
    expect(await colourAt((await act('screenshot')).picture, 400, 300)).toBe('#00ff00');
  },
);

test('zoom shows detail that the screenshot is too small for', async () => {
  const display = await start('2560x1440', ['-extension', 'DAMAGE', '-extension', 'MIT-SHM']);
  await display.run('xsetroot', '-gray');
  const { act } = await open(display.address);
  const zoomed = (await act('zoom', { region: [0, 0, 640, 360] })).content[0] as any;
  expect([await colourAt(zoomed, 10, 10), await colourAt(zoomed, 11, 10)].sort()).toEqual([
    '#000000',
    '#ffffff',
  ]);
});

test('a display that has gone is a clear error', async () => {
  const display = await start();
  const { act, screen } = await open(display.address);
  await display.stop();
  await expect(act('type', { text: 'a' })).rejects.toThrow('has gone away');
  await expect(act('screenshot')).rejects.toThrow('has gone away');
  expect(screen.gone.aborted).toBe(true);
});

test('capture and input stay inside one monitor, and a new layout must be accepted', async () => {
  const display = await start('1600x600');
  await display.run('xrandr', '--setmonitor', 'left', '800/200x600/150+0+0', 'screen');
  await display.run('xrandr', '--setmonitor', '*right', '800/200x600/150+800+0', 'none');
  await expect(openComputer(display.address, { monitor: 'top' })).rejects.toThrow(/“top”.*right, left/);
  const recorder = await startRecorder(display, { geometry: '800x600+800+0' });
  await startRecorder(display, { geometry: '300x300+0+0', name: 'Elsewhere' });
  const { act, screen } = await open(display.address);
  const { picture } = await act('left_click', { coordinate: [100, 100] });
  expect([picture!.width, await colourAt(picture, 700, 500)]).toEqual([800, '#ffffff']);
  await expect(act('type', { text: 'a' })).rejects.toThrow('another monitor');
  await display.run('xdotool', 'mousemove', '10', '10');
  await expect(act('left_click')).rejects.toThrow('another monitor');

  const changed = vi.fn();
  screen.onLayoutChange(changed);
  await display.run(
    'xrandr',
    '--delmonitor',
    'right',
    '--setmonitor',
    '*right',
    '600/200x600/150+1000+0',
    'none',
  );
  await expect.poll(() => changed).toHaveBeenCalledOnce();
  await expect(act('left_click', { coordinate: [100, 100] })).rejects.toThrow('layout');
  await screen.acceptLayout();
  expect((await act('left_click', { coordinate: [100, 100] })).picture!.width).toBe(600);
  expect((await recorder.clicks()).map(({ x }) => x)).toEqual([900, 1100]);
});

test('reachable displays are listed with a preview, also from a Wayland session', async () => {
  const [ours, locked] = [await start('960x600'), await start()];
  await ours.run('xsetroot', '-solid', '#0000ff');
  vi.stubEnv('DESKHAND_DISPLAYS', `${ours.display}, ${locked.display}`);
  vi.stubEnv('XAUTHORITY', ours.xauthority);
  const found = await listDisplays();
  expect(found).toMatchObject([{ display: ours.display, size: { width: 960, height: 600 }, own: false }]);
  expect(await colourAt(found[0]!.preview, 5, 5)).toBe('#0000ff');
  await expect(inspectDisplay({ display: locked.display })).rejects.toThrow('Xauthority');
  vi.stubEnv('DISPLAY', ours.display);
  vi.stubEnv('XDG_SESSION_TYPE', 'wayland');
  expect((await listDisplays()).map(({ own, caveat }) => [own, caveat])).toEqual([[true, undefined]]);
});
