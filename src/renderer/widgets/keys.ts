import type { KeyboardEvent } from 'react';

/** The key code of a press that an input method has taken for itself. */
const IME_KEY_CODE = 229;

/** A fresh press of Enter, and not one that is held down or that confirms an input method's candidate. */
export function isEnter(event: KeyboardEvent): boolean {
  const { key, shiftKey, repeat, isComposing, keyCode } = event.nativeEvent;
  return key === 'Enter' && !shiftKey && !repeat && !isComposing && keyCode !== IME_KEY_CODE;
}

/** Focuses a box which the person has just asked for, with the caret at its end. */
export function focusAtEnd(box: HTMLTextAreaElement | null): void {
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}
