import './popover.css';
import { type ReactNode, useId, useRef, useState } from 'react';

interface Props {
  /** Names both the button and what it opens. */
  label: string;
  face: ReactNode;
  className?: string;
  disabled?: boolean;
  children(close: () => void): ReactNode;
}

/** The browser's own popover, which brings Escape, clicking outside, tab order and placement with it. */
export function Popover({ label, face, className = 'button', disabled, children }: Props) {
  const id = useId();
  const element = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className={className}
        popoverTarget={id}
        aria-label={label}
        title={label}
        disabled={disabled}
      >
        {face}
      </button>
      <div
        ref={element}
        id={id}
        className="popover"
        popover="auto"
        role="dialog"
        aria-label={label}
        onBeforeToggle={(event) => event.newState === 'open' && setOpen(true)}
        onToggle={(event) => setOpen(event.newState === 'open')}
      >
        {open && children(() => element.current?.hidePopover())}
      </div>
    </>
  );
}
