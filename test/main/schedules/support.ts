import fc from 'fast-check';
import type { When } from '../../../src/shared/schedules.ts';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export const anyZone = fc.constantFrom(
  'Europe/London',
  'America/New_York',
  'America/Santiago',
  'America/Nuuk',
  'Australia/Lord_Howe',
  'Asia/Kathmandu',
  'Pacific/Kiritimati',
  'Pacific/Pago_Pago',
);

/** Mostly the hours in which clocks change. */
const time = fc.constantFrom('00:00', '00:30', '01:00', '01:30', '02:00', '02:15', '03:00', '12:00', '23:30');

export const anyWhen: fc.Arbitrary<When> = fc.oneof(
  fc.record({ repeat: fc.constant('daily'), time }),
  fc.record({
    repeat: fc.constant('weekly'),
    time,
    days: fc.subarray([1, 2, 3, 4, 5, 6, 7], { minLength: 1 }),
  }),
  fc.record({ repeat: fc.constant('monthly'), time, day: fc.constantFrom(1, 15, 28, 29, 30, 31) }),
);

/** A clock that moves only when told to. */
export function testClock(start: string, zone = 'UTC') {
  const timers = new Set<{ left: number; wake(): Promise<void> }>();
  const clock = {
    time: Date.parse(start),
    place: zone,
    timers,
    now: () => clock.time,
    zone: () => clock.place,
    after(left: number, wake: () => Promise<void>) {
      const timer = { left, wake };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    /** Lets the one timer run out. */
    async tick() {
      const [timer] = timers;
      timers.delete(timer!);
      clock.time += timer!.left;
      await timer!.wake();
    },
  };
  return clock;
}
