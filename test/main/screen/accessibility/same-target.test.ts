import { expect, it } from 'vitest';
import { sameTarget } from '../../../../src/main/screen/accessibility/same-target.ts';
import type { Target } from '../../../../src/shared/actions/effects.ts';
import { onPage } from '../../approval/desktop/effects.ts';

const bounds = { x: 10, y: 10, width: 60, height: 20 };
const target = onPage('push button', 'Pay $20', {
  window: 'Inbox (3) 12:01',
  dialog: 'Pay for 2 seats in 30 seconds?',
  bounds,
});

it.each<Partial<Target>>([
  { window: '* Inbox (14) 12:02' },
  { dialog: 'Pay for 2 seats in 9 seconds?' },
  { bounds: { ...bounds, y: 12 } },
])('sees no change in %j', (change) => expect(sameTarget(target, { ...target, ...change })).toBe(true));

it.each<Partial<Target>>([
  { name: 'Pay $200' },
  { role: 'link' },
  { program: 'firefox' },
  { window: 'Bank' },
  { url: 'https://www.example.com/other' },
  { dialog: 'Pay for 20 seats in 30 seconds?' },
  { bounds: { ...bounds, y: 80 } },
  { readable: false },
  { checked: true },
  { line: 'rm x' },
])('sees a change in %j', (change) => expect(sameTarget(target, { ...target, ...change })).toBe(false));
