import type { RowsProgress } from '../../shared/rows.ts';
import { useActivity } from '../stores/activity.ts';
import { openTask } from '../stores/navigation.ts';
import { Note } from '../widgets/note.tsx';

export function Progress({ run: { ended, total, session = '', waitingFor } }: { run: RowsProgress }) {
  const status = useActivity(({ sessions }) => sessions[session]?.status);
  const open = (
    <button type="button" className="button small" onClick={() => openTask(session)}>
      Open it
    </button>
  );
  return (
    <>
      <div className="row">
        <progress className="rows-progress grow" aria-label="Rows of this run" value={ended} max={total} />
        <span className="hint">
          {ended.toLocaleString('en')} of {total.toLocaleString('en')}
        </span>
      </div>
      {waitingFor && <Note role="status">{waitingFor}, so the next row waits.</Note>}
      {(status === 'waiting' || status === 'paused') && (
        <Note tone="attention" icon="alert" role="status" action={open}>
          This row waits for you.
        </Note>
      )}
    </>
  );
}
