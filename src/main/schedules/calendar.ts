import type { Timed } from '../../shared/schedules.ts';

// Dates here are ISO text, and instants are milliseconds since 1970.

/** A time that the clocks skip falls that much later, and one that they repeat is its first. */
export function instantOf({ time }: Timed, date: string, zone: string): number {
  return Temporal.PlainDateTime.from(`${date}T${time}`).toZonedDateTime(zone).epochMilliseconds;
}

export function dateOf(instant: number, zone: string): string {
  return Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(zone).toPlainDate().toString();
}

/** The schedule's first date after this one. */
export function dateAfter(when: Timed, date: string): string | null {
  if (when.repeat === 'once') return when.date > date ? when.date : null;
  let day = Temporal.PlainDate.from(date).add({ days: 1 });
  if (when.repeat === 'monthly') {
    if (day.day > when.day) day = day.add({ months: 1 });
    day = day.with({ day: when.day }, { overflow: 'constrain' });
  }
  while (when.repeat === 'weekly' && !when.days.includes(day.dayOfWeek)) day = day.add({ days: 1 });
  return day.toString();
}

/** The instants from the date `from` on that have come by `now`, and the first date that has not. */
export function dueBy(
  when: Timed,
  from: string | null,
  now: number,
  zone: string,
): { instants: number[]; next: string | null } {
  const instants: number[] = [];
  let next = from;
  for (; next !== null; next = dateAfter(when, next)) {
    const instant = instantOf(when, next, zone);
    if (instant > now) break;
    // Where a zone leaves out a whole day, two dates share an instant.
    if (instant !== instants.at(-1)) instants.push(instant);
  }
  return { instants, next };
}

/** The date of the first run that is still to come. */
export function firstDate(when: Timed, now: number, zone: string): string | null {
  // Yesterday's run is still to come if the clocks have pushed it past midnight.
  const before = Temporal.PlainDate.from(dateOf(now, zone)).subtract({ days: 2 });
  return dueBy(when, dateAfter(when, before.toString()), now, zone).next;
}
