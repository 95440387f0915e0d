import { go } from './stores/navigation.ts';

const SHORTCUTS: Record<string, () => void> = {
  n: () => go({ view: 'new' }),
  k: () => go({ view: 'history' }),
  ',': () => go({ view: 'settings' }),
};

/** F6 moves between the window's areas, which are marked with `data-area`. */
function focusNextArea(direction: 1 | -1): void {
  const areas = [...document.querySelectorAll<HTMLElement>('[data-area]')].filter(
    (area) => area.offsetHeight,
  );
  const current = areas.findLastIndex((area) => area.contains(document.activeElement));
  areas.at(current < 0 ? Math.min(direction, 0) : (current + direction) % areas.length)?.focus();
}

export function onShortcut(event: KeyboardEvent): void {
  if (event.isComposing || event.altKey || event.metaKey) return;
  if (event.key === 'F6') {
    event.preventDefault();
    focusNextArea(event.shiftKey ? -1 : 1);
  } else if (event.key === 'F1') {
    event.preventDefault();
    go({ view: 'shortcuts' });
  } else if (event.ctrlKey && !event.shiftKey) {
    // Layouts with no Latin letters go by the key's position.
    const key = /^[ -~]$/.test(event.key) ? event.key : event.code.replace('Key', '').replace('Comma', ',');
    const run = SHORTCUTS[key.toLowerCase()];
    if (run) event.preventDefault();
    run?.();
  }
}
