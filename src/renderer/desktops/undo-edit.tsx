import type { Step } from '../../shared/sessions/timeline.ts';
import { api } from '../bridge.ts';
import { useWarned } from './use-warned.tsx';

/** The button that undoes an edit, and under it what came of that. Both wrap into a row of the stage. */
export function UndoEdit({ session, step }: { session: string; step: Step }) {
  const { busy, start, note } = useWarned('Undo anyway');
  const undo = (force: boolean) => api.undoEdit({ session, step: step.number, force });
  return (
    <>
      <button
        type="button"
        className="button small"
        aria-disabled={busy || step.undone}
        onClick={() => step.undone || start(undo)}
      >
        {step.undone ? 'Undone' : 'Undo'}
      </button>
      {note}
    </>
  );
}
