import fc from 'fast-check';
import { expect, test } from 'vitest';
import { schedule } from '../../../src/main/queue/start-order.ts';

const PLACES = [':1', ':1.0', 'unix:1', ':2', 'Main', 'Other', 'private'];
const same = (place: string, id: string) => (place === 'private' ? id : place.replace(/^unix|\.0$/, ''));

function task(place: string, id: string): any {
  const named = { type: 'private', name: place === 'private' ? undefined : place, sandbox: true };
  return {
    id,
    place: same(place, id),
    options: { desktop: place.includes(':') ? { type: 'display', display: place } : named },
  };
}

test('what starts never shares a desktop, passes the limit or overtakes, and nothing waits needlessly', () => {
  const places = fc.array(fc.constantFrom(...PLACES), { maxLength: 8 });
  fc.assert(
    fc.property(places, places, fc.integer({ min: 1, max: 5 }), (running, queued, parallel) => {
      const active = running.map((place, index) => task(place, `running ${index}`));
      const tasks = queued.map((place, index) => task(place, `queued ${index}`));
      const waits = schedule(tasks, { active, parallel, editing: new Set(), heldBack: () => undefined });
      const starting = tasks.filter((_, index) => waits[index] === undefined);
      const firsts = tasks.filter(
        (each, index) => ![...active, ...tasks.slice(0, index)].some(({ place }) => place === each.place),
      );
      expect(starting).toEqual(firsts.slice(0, Math.max(0, parallel - active.length)));
    }),
    { seed: 1, numRuns: 500 },
  );
});
