import type { ScheduleState, ShownSchedule, Skip, When } from '../../shared/schedules.ts';

export const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

const ENDINGS: Record<string, string> = { one: 'st', two: 'nd', few: 'rd' };

export const ordinal = (day: number): string =>
  `${day}${ENDINGS[new Intl.PluralRules('en-GB', { type: 'ordinal' }).select(day)] ?? 'th'}`;

export function whenWords(when: When): string {
  switch (when.repeat) {
    case 'folder':
      return `When a file${when.names.trim() && ` named ${when.names}`} lands in ${when.folder}`;
    case 'once':
      return 'Once';
    case 'daily':
      return `Every day at ${when.time}`;
    case 'weekly': {
      const days = WEEKDAYS.filter((_, index) => when.days.includes(index + 1));
      const working = days.join() === WEEKDAYS.slice(0, 5).join();
      return `Every ${working ? 'weekday' : days.length === 7 ? 'day' : new Intl.ListFormat('en-GB').format(days)} at ${when.time}`;
    }
    case 'monthly':
      return `On the ${when.day === 31 ? 'last day' : ordinal(when.day)} of every month at ${when.time}`;
  }
}

/** "today 17:00", "Friday 17:00" for the coming week, and otherwise "3 Mar 17:00". */
export function momentWords(
  at: number,
  { zone: timeZone, today: date }: Omit<ScheduleState, 'schedules'>,
): string {
  const then = Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(timeZone);
  const today = Temporal.PlainDate.from(date);
  const { days } = today.until(then.toPlainDate());
  const year = then.year === today.year ? undefined : 'numeric';
  const day =
    ['yesterday', 'today', 'tomorrow'][days + 1] ??
    (days > 0 && days < 7
      ? WEEKDAYS[then.dayOfWeek - 1]
      : new Date(at).toLocaleDateString('en-GB', { timeZone, day: 'numeric', month: 'short', year }));
  return `${day} ${then.toPlainTime().toString({ smallestUnit: 'minute' })}`;
}

/** The latest skip, unless a run has come since. */
export function standingSkip({ runs, skips }: ShownSchedule): Skip | undefined {
  const skip = skips.at(-1);
  return skip && skip.at > (runs.at(-1)?.at ?? 0) ? skip : undefined;
}
