import { type KeyboardEvent, type MouseEvent, useEffect, useRef, useState } from 'react';

/** Longer than a double click, and than it takes to notice that something has appeared. */
const ARMING_MS = 600;

/**
 * Keeps input that was meant for something else from reaching what has just appeared: anything in its
 * first moments, a press that began in them, the second click of a double click, and a held key.
 */
export function useArmed() {
  const [armed, setArmed] = useState(false);
  const pressedEarly = useRef(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);

  function swallow(event: MouseEvent | KeyboardEvent): void {
    event.preventDefault();
    event.stopPropagation();
  }
  const guard = {
    onMouseDownCapture(event: MouseEvent) {
      pressedEarly.current = !armed;
      // Otherwise the stray press would focus a button, for the next Space or Enter to hit.
      if (!armed) swallow(event);
    },
    onClickCapture(event: MouseEvent) {
      if (!armed || event.detail > 1 || (event.detail === 1 && pressedEarly.current)) swallow(event);
    },
    onKeyDownCapture(event: KeyboardEvent) {
      const presses = event.key === 'Enter' || event.key === ' ';
      if (presses && event.target instanceof HTMLButtonElement && (!armed || event.repeat)) swallow(event);
    },
  };
  return { armed, guard };
}
