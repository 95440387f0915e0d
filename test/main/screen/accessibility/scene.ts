import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import type { Targets } from '../../../../src/main/screen/accessibility/queries.ts';
import { openTargets } from '../../../../src/main/screen/accessibility/targets.ts';
import type { Target } from '../../../../src/shared/actions/effects.ts';
import type { Point, Rect } from '../../../../src/shared/geometry.ts';
import { startDisplay, type TestDisplay, until } from '../../../support/display.ts';

const { signal } = new AbortController();

export const middle = ({ x, y, width, height }: Rect): Point => ({
  x: Math.round(x + width / 2),
  y: Math.round(y + height / 2),
});

/** A display for one test file, with what reads it. A busy program is unreadable, so each read waits for an answer. */
export function setUpScene() {
  let display: TestDisplay;
  let targets: Targets;
  beforeAll(async () => {
    display = await startDisplay({ bus: true, size: '1920x1200' });
    targets = await openTargets(display.address);
  });
  afterAll(async () => {
    await targets.close();
    await display.stop();
  });
  const first = (read: () => Promise<Target>, counts: (target: Target) => unknown) =>
    until(() => read().then((target) => counts(target) && target), `${counts}`) as Promise<Target>;
  const isReadable = ({ readable }: Target): unknown => readable;

  return {
    /** Programs that are started on it see that density and those variables. */
    async display(dpi = 96, env: Record<string, string> = {}): Promise<TestDisplay> {
      writeFileSync(join(display.home, 'resources'), `Xft.dpi: ${dpi}\n`);
      await display.run('xrdb', '-nocpp', 'resources');
      return { ...display, launch: (command, args) => display.launch(command, args, env) };
    },
    at: (point: Point, counts = isReadable) => first(() => targets.at(point, signal), counts),
    focus: (counts = isReadable) => first(() => targets.focused(signal), counts),
    async find(program: string, role: string, name: RegExp): Promise<Rect> {
      const query = { program, role, named: (each: string) => name.test(each) };
      return (await until(async () => (await targets.find(query, signal)).controls[0], `${name}`)).bounds;
    },
    click: ({ x, y }: Point) => display.run('xdotool', 'mousemove', `${x}`, `${y}`, 'click', '1'),
    press: (...chords: string[]) => display.run('xdotool', 'key', ...chords),
  };
}
