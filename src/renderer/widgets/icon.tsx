const PATHS = {
  alert: 'M8 2 1.5 13.5h13zM8 6.5v3M8 11.6v.1',
  check: 'm3 8.5 3.2 3.2L13 4.8',
  clock: 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 4.6V8l2.3 1.4',
  close: 'm4 4 8 8M12 4l-8 8',
  diff: 'M8 2.5v7M4.5 6h7M4.5 13h7',
  down: 'm4.5 6.5 3.5 3.5 3.5-3.5',
  file: 'M4 1.8h5l3.2 3.2v9.2H4zM9 1.8V5h3.2',
  folder: 'M1.8 3.5h4.4L7.7 5h6.5v7.7H1.8z',
  globe: 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8c-3.4 3.4-3.4 9 0 12.4 3.4-3.4 3.4-9 0-12.4M2 8h12',
  info: 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 7.5V11M8 5.1v.1',
  more: 'M3 7.6v.8M8 7.6v.8M13 7.6v.8',
  note: 'M3 4h10M3 8h10M3 12h6',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  screen: 'M1.8 2.8h12.4v8.4H1.8zM5.5 13.8h5M8 11.2v2.6',
  sliders: 'M2 5h6M11 5h3M2 11h3M8 11h6M9.5 3v4M6.5 9v4',
  speech: 'M2 3h12v8H7.5L4.5 13.5V11H2z',
  stop: 'M4 4h8v8H4z',
  terminal: 'm3 4.5 3.5 3.5L3 11.5M8.5 11.5H13',
};

export type IconName = keyof typeof PATHS;

/** Decoration only: the words beside it, or its button's label, carry the meaning. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg
      aria-hidden="true"
      width="1.14em"
      height="1.14em"
      viewBox="0 0 16 16"
      fill="none"
      stroke="currentColor"
      strokeWidth="1.5"
      strokeLinecap="round"
      strokeLinejoin="round"
      style={{ flex: 'none' }}
    >
      <path d={PATHS[name]} />
    </svg>
  );
}
