import { type ReactNode, useId } from 'react';
import { ArmedButton } from '../widgets/armed-button.tsx';

interface Props {
  /** On the button that goes ahead. */
  verb: string;
  takesFocus?: boolean;
  onConfirm(): void;
  onCancel(): void;
  children: ReactNode;
}

export const focusOn = (element: HTMLElement | null): void => element?.focus();

/** Asks before something is deleted. The focus starts on Cancel, and a double click cannot go ahead. */
export function Confirm({ verb, takesFocus = true, onConfirm, onCancel, children }: Props) {
  const id = useId();
  return (
    <div className="stack">
      <p id={id}>{children}</p>
      <div className="row">
        <ArmedButton className="button danger" aria-describedby={id} onClick={onConfirm}>
          {verb}
        </ArmedButton>
        <button
          ref={takesFocus ? focusOn : undefined}
          type="button"
          className="button"
          aria-describedby={id}
          onClick={onCancel}
        >
          Cancel
        </button>
      </div>
    </div>
  );
}
