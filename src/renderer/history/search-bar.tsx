import { useEffect, useRef } from 'react';
import { useNavigation } from '../stores/navigation.ts';
import { isNarrowed, NO_SEARCH, PERIOD_CHOICES, type Search, STATUS_CHOICES } from './history-query.ts';

interface Props {
  search: Search;
  desktops: string[];
  onChange(part: Partial<Search>): void;
}

export function SearchBar({ search, desktops, onChange }: Props) {
  const box = useRef<HTMLInputElement>(null);
  const route = useNavigation((state) => state.route);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each time History is asked for, typing should work at once
  useEffect(() => {
    box.current?.focus();
    box.current?.select();
  }, [route]);

  const filter = (label: string, name: 'status' | 'period' | 'desktop', choices: [string, string][]) => (
    <select
      className="input"
      aria-label={label}
      data-set={search[name] !== NO_SEARCH[name] || undefined}
      value={search[name]}
      onChange={({ target }) => onChange({ [name]: target.value })}
    >
      {choices.map(([value, words]) => (
        <option key={value} value={value}>
          {words}
        </option>
      ))}
    </select>
  );
  const date = (label: string, name: 'first' | 'last') => (
    <label className="row">
      <span className="muted">{label}</span>
      <input
        type="date"
        className="input"
        max="9999-12-31"
        value={search[name]}
        onChange={({ target }) => onChange({ [name]: target.value })}
      />
    </label>
  );
  const places = [...new Set([search.desktop, ...desktops])].filter(Boolean).sort();

  return (
    <search className="history-bar">
      <input
        ref={box}
        type="search"
        className="input history-search"
        dir="auto"
        aria-label="Search history"
        placeholder="Search tasks, answers, commands, typed text and window titles"
        maxLength={500}
        value={search.text}
        onChange={({ target }) => onChange({ text: target.value })}
      />
      <div className="row history-filters">
        {filter('Status', 'status', Object.entries(STATUS_CHOICES))}
        {filter('Date', 'period', Object.entries(PERIOD_CHOICES))}
        {filter('Desktop', 'desktop', [
          ['', 'Any desktop'],
          ...places.map((place): [string, string] => [place, place]),
        ])}
        <label className="check">
          <input
            type="checkbox"
            checked={search.denied}
            onChange={({ target }) => onChange({ denied: target.checked })}
          />
          Had a denial
        </label>
        {isNarrowed({ ...search, text: '' }) && (
          <button
            type="button"
            className="button small quiet"
            onClick={() => {
              onChange({ ...NO_SEARCH, text: search.text });
              box.current?.focus();
            }}
          >
            Clear filters
          </button>
        )}
      </div>
      {search.period === 'between' && (
        <div className="row history-filters">
          {date('From', 'first')}
          {date('To', 'last')}
        </div>
      )}
    </search>
  );
}
