import type { ComponentProps } from 'react';
import { useArmed } from './use-armed.ts';

/** A button that gives consent or destroys something, so input that was meant for something else must not reach it. */
export function ArmedButton({ 'aria-disabled': disabled, ...props }: ComponentProps<'button'>) {
  const { armed, guard } = useArmed();
  return (
    <button
      type="button"
      className="button"
      aria-disabled={!armed || (disabled ?? false)}
      {...props}
      {...guard}
    />
  );
}
