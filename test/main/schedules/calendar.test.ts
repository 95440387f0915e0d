import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dateAfter, dueBy, firstDate } from '../../../src/main/schedules/calendar.ts';
import { systemZone } from '../../../src/main/schedules/clock.ts';
import { When } from '../../../src/shared/schedules.ts';
import { tempFolder } from '../../support/temp.ts';
import { anyWhen, anyZone, DAY } from './support.ts';

function runs(when: When, zone: string, from: string, days: number) {
  const start = Date.parse(from);
  const { instants } = dueBy(when, firstDate(when, start, zone), start + days * DAY, zone);
  return instants.map((at) => new Date(at).toISOString().slice(0, 16));
}

test.each([
  [
    'a skipped time',
    'America/New_York',
    '02:30',
    '2026-03-07',
    ['03-07T07:30', '03-08T07:30', '03-09T06:30'],
  ],
  ['a repeated time', 'Europe/London', '01:30', '2026-10-24', ['10-24T00:30', '10-25T00:30', '10-26T01:30']],
  [
    'a skipped midnight',
    'America/Santiago',
    '00:00',
    '2026-09-05',
    ['09-05T04:00', '09-06T04:00', '09-07T03:00'],
  ],
  [
    'a half-hour change',
    'Australia/Lord_Howe',
    '02:15',
    '2026-10-02',
    ['10-02T15:45', '10-03T15:45', '10-04T15:15'],
  ],
  [
    'a day that never was',
    'Pacific/Apia',
    '09:00',
    '2011-12-29',
    ['12-29T19:00', '12-30T19:00', '12-31T19:00'],
  ],
])('%s runs once', (_, zone, time, from, expected) => {
  expect(runs({ repeat: 'daily', time }, zone, from, 3).map((at) => at.slice(5))).toEqual(expected);
});

test('the 31st is the last day of a shorter month, and the 31st again afterwards', () => {
  const dates = runs({ repeat: 'monthly', day: 31, time: '09:00' }, 'UTC', '2028-01-01', 125);
  expect(dates.map((at) => at.slice(5, 10))).toEqual(['01-31', '02-29', '03-31', '04-30']);
});

test('the next date is the first that a walk through the calendar finds', () => {
  const walk = (when: When, from: number) => {
    for (let at = from + DAY; at < from + 40 * DAY; at += DAY) {
      const day = new Date(at);
      const last = new Date(at + DAY).getUTCDate() === 1;
      if (when.repeat === 'weekly' && !when.days.includes(day.getUTCDay() || 7)) continue;
      if (
        when.repeat === 'monthly' &&
        day.getUTCDate() !== when.day &&
        !(last && when.day > day.getUTCDate())
      )
        continue;
      return day.toISOString().slice(0, 10);
    }
  };
  fc.assert(
    fc.property(anyWhen, fc.integer({ min: 20_000, max: 23_000 }), (when, day) => {
      expect(dateAfter(when, new Date(day * DAY).toISOString().slice(0, 10))).toBe(walk(when, day * DAY));
    }),
    { seed: 9, numRuns: 1500 },
  );
});

test('all year and in any zone, a daily run is at its time by the wall clock, but where that is skipped', () => {
  fc.assert(
    fc.property(anyWhen, anyZone, ({ time }, timeZone) => {
      const when = { repeat: 'daily', time } as const;
      const wall = new Intl.DateTimeFormat('en-GB', { timeZone, timeStyle: 'short' });
      const end = Date.UTC(2027, 0, 15);
      const { instants, next } = dueBy(when, firstDate(when, end - 365 * DAY, timeZone), end, timeZone);
      expect(instants).toHaveLength(365);
      expect(instants.filter((at) => wall.format(at) !== time).length).toBeLessThanOrEqual(1);
      expect(next).toBe(firstDate(when, end, timeZone));
    }),
    { seed: 9, numRuns: 25 },
  );
});

test.each([
  { repeat: 'daily', time: '24:00' },
  { repeat: 'once', time: '09:00', date: '2027-02-30' },
  { repeat: 'weekly', time: '09:00', days: [] },
  { repeat: 'monthly', time: '09:00', day: 32 },
])('%j is refused', (when) => expect(When.safeParse(when).success).toBe(false));

test('the zone follows the system’s link, unless TZ is set or the link names no zone', () => {
  const link = (target: string) => {
    const path = join(tempFolder(), 'localtime');
    symlinkSync(target, path);
    return path;
  };
  expect(systemZone(link('../usr/share/zoneinfo/Asia/Kathmandu'), '')).toBe('Asia/Kathmandu');
  expect(systemZone(link('/usr/share/zoneinfo/Asia/Kathmandu'), 'UTC')).toBe(Temporal.Now.timeZoneId());
  expect(systemZone(link('/usr/share/zoneinfo/Nowhere'), '')).toBe(Temporal.Now.timeZoneId());
});
