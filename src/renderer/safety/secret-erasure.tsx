import { useState } from 'react';
import type { StoredSecret } from '../../shared/secrets.ts';
import { counted } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';

export interface Found extends StoredSecret {
  name: string;
}

export const isStored = ({ sessions, others, files }: StoredSecret): boolean =>
  sessions + others + files.length > 0;

function placesOf({ sessions, others, files }: StoredSecret): string {
  const places = [
    sessions > 0 && counted(sessions, 'earlier session'),
    others > 0 && `${others} of your routines, schedules, memories, rules and queued tasks`,
    ...files,
  ];
  return new Intl.ListFormat('en').format(places.filter((place) => place !== false));
}

/** Says where a secret was stored before it was saved as one, and asks whether to erase it there. */
export function SecretErasure({ found, onClose }: { found: Found; onClose(): void }) {
  const { name } = found;
  const [left, setLeft] = useState<StoredSecret>();
  const { busy, problem, run } = useWork();
  const close = (label: string) => (
    <button type="button" className="button small" onClick={onClose}>
      {label}
    </button>
  );

  if (left || !isStored(found)) {
    const remains = left && isStored(left);
    return (
      <Note role="status" icon={remains ? 'alert' : 'info'} action={close('Close')}>
        {remains
          ? `“${name}” could not be erased from ${placesOf(left)}. Delete what you no longer need of that.`
          : `“${name}” is ${left ? 'erased from the text of' : 'nowhere in the text of'} your history.`}
      </Note>
    );
  }
  return (
    <>
      <Note role="status" icon="alert">
        <div className="stack">
          <p>
            <strong>
              “{name}” is also stored in {placesOf(found)}.
            </strong>{' '}
            Sessions hide it when they are shown, continued or exported. Erasing puts its placeholder there
            for good, and renames a work folder that is named after it. Your files and earlier screenshots
            stay as they are.
          </p>
          <div className="row">
            {close('Keep it stored')}
            <button
              type="button"
              className="button small danger"
              aria-disabled={busy}
              onClick={() => run(async () => setLeft(await api.eraseStoredSecret({ name })))}
            >
              {busy ? 'Erasing…' : 'Erase for good'}
            </button>
          </div>
        </div>
      </Note>
      <ProblemNote problem={problem} />
    </>
  );
}
