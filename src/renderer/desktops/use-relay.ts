import { type ComponentProps, type MouseEvent, type RefObject, useEffect, useRef } from 'react';
import type { Size } from '../../shared/geometry.ts';
import { type LiveInput, MAX_RELAYED_TEXT } from '../../shared/ipc/desktops.ts';
import { api } from '../bridge.ts';
import { attempt, showProblem } from '../stores/messages.ts';
import { chordOf, clipboardUse, heldIn } from './keys.ts';

/** One click of a wheel, as Chromium reports it on Linux. */
const NOTCH = 120;
const MOST_NOTCHES = 50;
/** X's button, and its bit in `buttons`, by the browser's number. */
const BUTTONS = [
  { button: 1, bit: 1 },
  { button: 2, bit: 4 },
  { button: 3, bit: 2 },
];

interface Relay {
  screen: ComponentProps<'div'>;
  /** For a hidden text box, which is what input methods, dead keys and pasting need. */
  keyboard: ComponentProps<'textarea'>;
}

/** Turns the person's mouse and keys into input for a live view. */
export function useRelay(
  view: string | undefined,
  size: Size,
  box: RefObject<HTMLTextAreaElement | null>,
  onLeave: () => void,
): Relay {
  const wheel = useRef({ x: 0, y: 0 });
  /** After a copy inside the desktop, pasting means its clipboard and not the person's. */
  const copiedThere = useRef(false);
  const send = (input: LiveInput): void => void (view && attempt(api.relayInput({ view, input })));
  useEffect(
    () => () => void (view && api.relayInput({ view, input: { type: 'let-go' } }).catch(() => {})),
    [view],
  );

  function pointOf({ currentTarget, clientX, clientY }: MouseEvent) {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    return { x: ((clientX - left) / width) * size.width, y: ((clientY - top) / height) * size.height };
  }

  /** A second button's press or release comes as a move. */
  function pointer(event: MouseEvent): void {
    const at = pointOf(event);
    const changed = BUTTONS[event.button];
    if (!changed) send({ type: 'move', at });
    else {
      const type = event.buttons & changed.bit ? 'press' : 'release';
      send({ type, at, button: changed.button, held: heldIn(event) });
    }
  }

  function notches(axis: 'x' | 'y', delta: number): number {
    const total = (wheel.current[axis] * delta < 0 ? 0 : wheel.current[axis]) + delta;
    const whole = Math.round(total / NOTCH);
    wheel.current[axis] = total - whole * NOTCH;
    return Math.max(-MOST_NOTCHES, Math.min(MOST_NOTCHES, whole));
  }

  function type(text: string): void {
    if (text.length <= MAX_RELAYED_TEXT) send({ type: 'text', text });
    else {
      const cause = `That is more than the ${MAX_RELAYED_TEXT.toLocaleString('en')} characters that can be pasted at once.`;
      showProblem({ cause, fix: 'Paste it in parts, or put it in a file in the work folder.' });
    }
  }

  function flush({ currentTarget }: { currentTarget: HTMLTextAreaElement }): void {
    if (currentTarget.value) type(currentTarget.value);
    currentTarget.value = '';
  }

  const prevent = (event: { preventDefault(): void }) => event.preventDefault();
  return {
    screen: {
      onPointerDown(event) {
        box.current?.focus();
        event.currentTarget.setPointerCapture(event.pointerId);
        pointer(event);
      },
      onPointerMove: pointer,
      onPointerUp: pointer,
      onPointerCancel: () => send({ type: 'let-go' }),
      // These would move the focus, or paste the person's selection on a middle click.
      onMouseDown: prevent,
      onMouseUp: prevent,
      onContextMenu: prevent,
      onWheel(event) {
        const [right, down] = [notches('x', event.deltaX), notches('y', event.deltaY)];
        if (right || down) send({ type: 'wheel', at: pointOf(event), right, down, held: heldIn(event) });
      },
    },
    keyboard: {
      onKeyDown(event) {
        // Keeps the panel's own shortcuts away, as `preventDefault` does its menu's.
        event.stopPropagation();
        if (event.key === 'Alt') event.preventDefault();
        const chord = chordOf(event.nativeEvent);
        if (!chord) return;
        const use = clipboardUse(chord);
        if (use === 'paste' && !copiedThere.current) return;
        copiedThere.current ||= use === 'copy';
        event.preventDefault();
        if (chord.key === 'Escape' && chord.held.join() === 'shift') onLeave();
        else send(chord);
      },
      onKeyUp: (event) => event.key === 'Alt' && event.preventDefault(),
      onInput: (event) => event.nativeEvent.isComposing || flush(event),
      onCompositionEnd: flush,
      onPaste(event) {
        event.preventDefault();
        // A line end that was copied along with a password would send the form.
        type(event.clipboardData.getData('text/plain').replace(/[\r\n]+$/, ''));
      },
      onBlur() {
        copiedThere.current = false;
        send({ type: 'let-go' });
      },
    },
  };
}
