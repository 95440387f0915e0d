import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { suspendInputMethods } from '../../../../src/main/screen/input-method/index.ts';
import { connectDisplay } from '../../../../src/main/screen/x11/connection.ts';
import { startDisplay, type TestDisplay, until } from '../../../support/display.ts';
import { type Computer, inputState, openComputer } from './harness.ts';
import { PROGRAMS, type TextProgram } from './programs.ts';

const TEXT = 'meeting at 10, Room B; café 한글\nok';
const FCITX_PROFILE = `[Groups/0]
Name=Default
Default Layout=us
DefaultIM=hangul
[Groups/0/Items/0]
Name=keyboard-us
[Groups/0/Items/1]
Name=hangul
[GroupOrder]
0=Default
`;

/** Each starts in Latin, so Hangul is a mode that the person has switched to. */
const FRAMEWORKS = {
  async ibus(display: TestDisplay) {
    display.launch('ibus-daemon', ['--xim', '--emoji-extension=disable']);
    // Its panel chooses an engine as it starts.
    await until(() => display.run('ibus', 'engine').catch(() => ''), 'IBus');
    // It also sets the layout, and fails where that is not installed.
    await display.run('ibus', 'engine', 'hangul').catch(() => {});
    return 'shift+space';
  },
  async fcitx(display: TestDisplay) {
    mkdirSync(join(display.home, '.config/fcitx5'), { recursive: true });
    writeFileSync(join(display.home, '.config/fcitx5/profile'), FCITX_PROFILE);
    display.launch('fcitx5');
    return 'ctrl+space';
  },
};

describe.each([
  ['ibus', 'mousepad'],
  ['ibus', 'Chromium'],
  ['ibus', 'xterm'],
  ['fcitx', 'mousepad'],
] as const)('with Hangul on in %s, in %s', (framework, name) => {
  let display: TestDisplay;
  let computer: Computer;
  let program: TextProgram;

  /** What the person's own keys give. */
  async function personTypes() {
    await display.run('xdotool', 'key', '--delay', '40', 'g', 'k', 's', 'space');
    return program.take();
  }

  beforeAll(async () => {
    display = await startDisplay({ wm: 'jwm', bus: true });
    Object.assign(display.env, {
      GTK_IM_MODULE: framework,
      XMODIFIERS: `@im=${framework}`,
      GSETTINGS_BACKEND: 'memory',
    });
    vi.stubEnv('XDG_CONFIG_HOME', join(display.home, '.config'));
    vi.stubEnv('DBUS_SESSION_BUS_ADDRESS', display.env.DBUS_SESSION_BUS_ADDRESS);
    const toggle = await FRAMEWORKS[framework](display);
    await until(async () => (await display.run('xprop', '-root', 'XIM_SERVERS')).includes(framework), 'XIM');
    program = await PROGRAMS[name]!(display);
    await until(async () => {
      await display.run('xdotool', 'key', toggle);
      return (await personTypes()).endsWith('한 ');
    }, 'Hangul');
    computer = await openComputer(display.address);
  });
  afterAll(async () => {
    await computer?.close();
    await program?.stop();
    await display?.stop();
    vi.unstubAllEnvs();
  });

  test('text and single keys arrive as they are, and the person still types Hangul', async () => {
    const before = await inputState(display.address);
    expect((await computer.act('type', { text: TEXT })).content).toEqual(['OK']);
    await computer.act('key', { text: 'g' });
    expect(await inputState(display.address)).toEqual(before);
    expect(await program.take()).toBe(`${TEXT}g`);
    expect(await personTypes()).toBe('한 ');
  });

  test.runIf(name === 'mousepad')('the next run turns on what a crash left off', async () => {
    await computer.close();
    const x = await connectDisplay(display.address);
    expect(await suspendInputMethods(x)).toEqual({ changed: true, composing: false });
    x.close();
    expect(await personTypes()).toBe('gks ');
    computer = await openComputer(display.address);
    expect(await personTypes()).toBe('한 ');
  });

  test.runIf(name === 'mousepad')('one that cannot be reached is never reported as OK', async () => {
    vi.stubEnv('XDG_CONFIG_HOME', display.home);
    vi.stubEnv('DBUS_SESSION_BUS_ADDRESS', 'disabled:');
    const { content } = await computer.act('type', { text: 'gks ' });
    expect(content).toEqual([expect.stringMatching(/^The keys were sent, but an input method/)]);
  });
});
