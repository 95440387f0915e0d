import type { ComponentProps } from 'react';

/** A box that may scroll. It takes the focus, so that the keyboard can scroll it too. */
export function ScrollBox({ label, ...rest }: { label: string } & ComponentProps<'div'>) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: scrolling is the interaction
  // biome-ignore lint/a11y/useSemanticElements: it groups text, not form controls
  return <div role="group" aria-label={label} tabIndex={0} {...rest} />;
}
