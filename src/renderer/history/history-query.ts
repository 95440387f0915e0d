import type { HistoryQuery } from '../../shared/sessions/history.ts';
import type { SessionStatus } from '../../shared/sessions/summary.ts';
import { STATUS_LABELS } from '../../shared/wording/labels.ts';

export const STATUS_CHOICES = {
  any: 'Any status',
  live: 'Under way',
  done: STATUS_LABELS.done,
  failed: 'Failed',
  stopped: STATUS_LABELS.stopped,
  limit: STATUS_LABELS.limit,
  interrupted: STATUS_LABELS.interrupted,
};

export const PERIOD_CHOICES = {
  any: 'Any date',
  today: 'Today',
  week: 'Last 7 days',
  month: 'Last 30 days',
  between: 'Between dates',
};

/** What the person has typed and chosen. Dates are as a date input gives them, and may be empty. */
export interface Search {
  text: string;
  status: keyof typeof STATUS_CHOICES;
  period: keyof typeof PERIOD_CHOICES;
  first: string;
  last: string;
  desktop: string;
  denied: boolean;
}

export const NO_SEARCH: Search = {
  text: '',
  status: 'any',
  period: 'any',
  first: '',
  last: '',
  desktop: '',
  denied: false,
};

const LIVE: SessionStatus[] = ['running', 'waiting', 'paused'];
const DAYS_BACK = { today: 0, week: 6, month: 29 };

/** Local midnight, some days on. Days are not all 24 hours long. */
function midnight(day: Date, later: number): number | undefined {
  const time = new Date(day.getFullYear(), day.getMonth(), day.getDate() + later).getTime();
  return Number.isNaN(time) ? undefined : time;
}

export function dateValue(time: number): string {
  return new Date(time).toLocaleDateString('sv');
}

function periodOf({ period, first, last }: Search, now: Date): Pick<HistoryQuery, 'from' | 'to'> {
  if (period === 'any') return {};
  if (period !== 'between') return { from: midnight(now, -DAYS_BACK[period]) };
  const [start, end] = first && last && first > last ? [last, first] : [first, last];
  const day = (value: string, later: number) =>
    value ? midnight(new Date(`${value}T00:00`), later) : undefined;
  return { from: day(start, 0), to: day(end, 1) };
}

export function queryOf(search: Search, now = new Date()): Partial<HistoryQuery> {
  const { text, status, desktop, denied } = search;
  return {
    text: text.trim() || undefined,
    statuses: status === 'any' ? undefined : status === 'live' ? LIVE : [status],
    desktop: desktop || undefined,
    denied: denied || undefined,
    ...periodOf(search, now),
  };
}

export function isNarrowed({ text, status, period, desktop, denied }: Search): boolean {
  return text.trim() !== '' || status !== 'any' || period !== 'any' || desktop !== '' || denied;
}
