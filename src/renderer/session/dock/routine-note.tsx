import '../../routines/routines.css';
import { asksClaude } from '../../../shared/routines/step-words.ts';
import type { Step, Timeline } from '../../../shared/sessions/timeline.ts';
import { agentOf } from '../../../shared/tasks/tasks.ts';
import { NO_MODEL_LABEL } from '../../../shared/wording/labels.ts';
import { saveAsRoutine } from '../../routines/drafting.tsx';
import { editRoutine } from '../../routines/places.ts';
import { useAnswer } from '../../stores/queries.ts';
import { ProblemNote } from '../../widgets/note.tsx';
import { Popover } from '../../widgets/popover.tsx';
import { useWork } from '../../widgets/use-work.ts';
import { Comparison, type Standstill, WordButton } from './mismatch-card.tsx';

/** The mismatch that a replay has ended on, unless it or Claude went on from there. */
export function endingMismatch({ mismatch, ending, entries }: Timeline): Standstill | undefined {
  if (!mismatch || !ending?.remedies) return undefined;
  const resumed = entries.findLast(({ type }) => type === 'session_resumed');
  return mismatch.seq > (resumed?.seq ?? 0) ? { ...mismatch, remedies: ending.remedies } : undefined;
}

function replayWords({ summary, routine, handover }: Timeline): string {
  if (handover?.scope === 'rest') return `Claude took over at step ${handover.index + 1}.`;
  if (handover || (summary.options.routine?.useModel && routine && asksClaude(routine))) {
    return 'A replay, in which Claude does only the steps that ask for it.';
  }
  return `${NO_MODEL_LABEL}.`;
}

/** Says that a session is a replay, or offers to make it a routine. */
export function RoutineNote({ timeline, steps }: { timeline: Timeline; steps: Step[] }) {
  const { summary, mismatch, handover, ending } = timeline;
  const { id: session, status, options } = summary;
  const { problem, run } = useWork();
  const updatable = status === 'done' && handover?.scope === 'rest';
  const update = useAnswer('draftRoutineUpdate', { session }, updatable);

  const acted = steps.some(
    ({ finished, description }) => finished?.outcome === 'done' && description.kind !== 'look',
  );
  if (!options.routine && (status !== 'done' || !acted)) return null;
  const standstill = endingMismatch(timeline);
  const offer = (label: string, open: (key: string) => Promise<void>) => (
    <button
      type="button"
      className="button small"
      onClick={() => run(() => open(`session:${session}:${ending?.seq}`))}
    >
      {label}
    </button>
  );
  return (
    <>
      <div className="row hint routine-note">
        {options.routine ? (
          <p className="grow">
            <span className="chip" data-tone="active">
              Routine
            </span>{' '}
            {replayWords(timeline)}
          </p>
        ) : (
          <p className="grow">Repeat this later, without {agentOf(options)}.</p>
        )}
        {!options.routine && offer('Save as routine', (key) => saveAsRoutine(key, session))}
        {mismatch && !standstill && (
          <Popover label="What differed" className="button small quiet" face="What differed">
            {() => (
              <div className="stack mismatch-popover">
                <Comparison mismatch={mismatch} />
              </div>
            )}
          </Popover>
        )}
        {!standstill && ending?.remedies?.includes('skip') && (
          <WordButton summary={summary} word="skip" className="button small" />
        )}
        {updatable && update && offer('Update the routine', (key) => editRoutine(key, () => update))}
      </div>
      <ProblemNote problem={problem} />
    </>
  );
}
