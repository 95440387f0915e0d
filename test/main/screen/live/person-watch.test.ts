import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { judgeInput } from '../../../../src/main/screen/live/person-watch.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function watch() {
  const world = { waiting: false, onDeskhand: false, pauses: 0 };
  const report = judgeInput(
    { expects: () => world.waiting, onUse: () => void world.pauses++ },
    async () => world.onDeskhand,
  );
  const rest = (ms = 10_000) => vi.advanceTimersByTimeAsync(ms);
  async function move(ms: number) {
    for (let time = 0; time < ms; time += 10) {
      report('motion');
      await rest(10);
    }
  }
  await rest();
  return { world, report, rest, move };
}

test.each(['key', 'button'] as const)('a %s pauses at once, unless it is for Deskhand', async (kind) => {
  const { world, report, rest } = await watch();
  world.onDeskhand = true;
  report(kind);
  await rest();
  expect(world.pauses).toBe(0);
  world.onDeskhand = false;
  report(kind);
  await rest(0);
  expect(world.pauses).toBe(1);
});

test('a movement pauses, but not a knock, nor one that ends on the panel', async () => {
  const { world, move, rest } = await watch();
  await move(20);
  await rest();
  await move(700);
  world.onDeskhand = true;
  await rest();
  expect(world.pauses).toBe(0);
  world.onDeskhand = false;
  await move(100);
  await rest();
  expect(world.pauses).toBe(1);
});

test('the hand may leave the mouse after an answer, but not go on using it', async () => {
  const { world, report, move, rest } = await watch();
  world.waiting = true;
  await move(3000);
  report('button');
  world.waiting = false;
  await rest(200);
  report('button');
  await rest(1000);
  await move(3000);
  expect(world.pauses).toBe(0);
  await move(4000);
  expect(world.pauses).toBeGreaterThan(0);
});
