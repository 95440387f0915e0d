/** As a ref, it takes the focus when its element appears. */
export function takeFocus(element: HTMLElement | null): void {
  element?.focus();
}

/** For a control that is about to go: the focus waits in its area, where keys do nothing. */
export function parkFocus(): void {
  document.activeElement?.closest<HTMLElement>('[data-area]')?.focus({ preventScroll: true });
}
