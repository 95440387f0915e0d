import './spending-chart.css';
import { type KeyboardEvent, useState } from 'react';
import type { DailySpending } from '../../shared/sessions/history.ts';
import { formatCost } from '../../shared/text.ts';
import { indexAfterKey } from '../stores/selection.ts';

const DAY = new Intl.DateTimeFormat('en-GB', { weekday: 'short', day: 'numeric', month: 'short' });

const inWords = ({ day, cost }: DailySpending): string => `${DAY.format(day)}: ${formatCost(cost)}`;

interface Props {
  days: DailySpending[];
  onPick(day: number): void;
}

/** One tab stop. The arrow keys read it day by day, and Enter or a click lists that day's sessions. */
export function SpendingChart({ days, onPick }: Props) {
  const [pointed, point] = useState<number>();
  const index = pointed ?? days.length - 1;
  const current = days[index];
  const most = Math.max(...days.map(({ cost }) => cost));
  const total = days.reduce((sum, { cost }) => sum + cost, 0);
  const whole = `${formatCost(total)} in the last ${days.length} days`;
  if (!current) return null;

  function onKeyDown(event: KeyboardEvent): void {
    const next = event.key === 'End' ? days.length - 1 : indexAfterKey(event.key, index, days.length);
    if (next !== undefined) point(next);
    else if (event.key === 'Enter' && current) onPick(current.day);
    else return;
    event.preventDefault();
  }

  return (
    <div className="spending">
      <p className="hint" aria-hidden>
        {pointed === undefined ? whole : inWords(current)}
      </p>
      <div
        className="spending-days"
        role="slider"
        tabIndex={0}
        aria-label={`Spending by day, ${whole}`}
        aria-valuemin={1}
        aria-valuemax={days.length}
        aria-valuenow={index + 1}
        aria-valuetext={inWords(current)}
        onKeyDown={onKeyDown}
        onClick={() => onPick(current.day)}
        onFocus={() => point(index)}
        onBlur={() => point(undefined)}
        onPointerLeave={() => point(undefined)}
      >
        {days.map(({ day, cost }, place) => (
          <div key={day} data-pointed={place === pointed || undefined} onPointerEnter={() => point(place)}>
            <div
              data-spent={cost > 0 || undefined}
              style={{ height: `${most > 0 ? (100 * cost) / most : 0}%` }}
            />
          </div>
        ))}
      </div>
    </div>
  );
}
