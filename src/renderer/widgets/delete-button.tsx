import { useState } from 'react';

interface Props {
  verb: 'Delete' | 'Remove';
  /** The id of the text that says what would go. */
  about: string;
  onConfirm(): void;
}

/** Asks in place. The first button turns into “Keep”, so that a double click or a held key deletes nothing. */
export function DeleteButton({ verb, about, onConfirm }: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      {asking && (
        <button type="button" className="button small danger" aria-describedby={about} onClick={onConfirm}>
          {verb} for good
        </button>
      )}
      <button
        type="button"
        className={asking ? 'button small' : 'button small quiet'}
        aria-describedby={about}
        onClick={() => setAsking(!asking)}
        onKeyDown={({ key }) => key === 'Escape' && setAsking(false)}
      >
        {asking ? 'Keep' : verb}
      </button>
    </>
  );
}
