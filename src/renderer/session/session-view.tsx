import './session-view.css';
import { useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { isLive } from '../../shared/sessions/summary.ts';
import { type Step, stepsOf, type Timeline } from '../../shared/sessions/timeline.ts';
import { passesFilter, rowsOf, type StepFilter } from '../../shared/wording/steps.ts';
import { api, listen } from '../bridge.ts';
import { useActivity } from '../stores/activity.ts';
import { indexAt, stagedStep } from '../stores/selection.ts';
import { useSelection } from '../stores/use-selection.ts';
import { EmptyState } from '../widgets/empty-state.tsx';
import { Dock } from './dock/dock.tsx';
import { heldByLimit } from './dock/holds.tsx';
import { SessionHeader } from './session-header.tsx';
import { createSessionStore, type SessionState } from './session-store.ts';
import { Stage } from './stage/stage.tsx';
import type { Progress } from './step-words.ts';
import { FilmStrip } from './steps/film-strip.tsx';
import { RiskyActions } from './steps/risky-actions.tsx';
import { StepList } from './steps/step-list.tsx';
import { TellBox } from './tell-box.tsx';
import { useFileDrop } from './use-file-drop.ts';
import { usePlayback } from './use-playback.ts';
import { useStepKeys } from './use-step-keys.ts';

export function SessionView({ id }: { id: string }) {
  const [session] = useState(() => createSessionStore(id, { getSession: api.getSession, listen }));
  useEffect(() => session.follow(), [session]);
  const { timeline, ...state } = useStore(session.store);
  if (timeline) return <Session timeline={timeline} {...state} />;
  if (!state.problem) return <h1 className="unseen">Opening the session</h1>;
  return (
    <EmptyState heading="h1" icon="alert" title={state.problem.cause} text={state.problem.fix}>
      <button type="button" className="button" onClick={session.load}>
        Try again
      </button>
    </EmptyState>
  );
}

function Session({ timeline, title, here, stream, output }: SessionState & { timeline: Timeline }) {
  const { summary, request, question } = timeline;
  const steps = useMemo(() => stepsOf(timeline), [timeline]);
  const [selected, setSelected] = useSelection(summary.id, steps);
  const [filter, setFilter] = useState<StepFilter>('all');
  const frames = useMemo(() => steps.filter((one) => passesFilter(one, filter)), [steps, filter]);
  const rows = useMemo(
    () => rowsOf(timeline.entries).filter((row) => passesFilter(row, filter)),
    [timeline, filter],
  );
  const playback = usePlayback(frames, selected, setSelected);
  const followUp = useActivity(({ queue }) => queue.tasks.find(({ id }) => id === summary.id));
  const drop = useFileDrop(summary.id);
  const replaying = summary.options.routine !== undefined && !timeline.handover;
  const live = isLive(summary.status);
  const elsewhere = live && !here;
  const step = stagedStep(steps, selected);
  const picked = selected === undefined ? undefined : rows[indexAt(rows, selected)];

  function progressOf({ number }: Step): Progress {
    if (request?.step === number) return 'waiting';
    if (!live || number !== steps.at(-1)?.number) return 'over';
    return question ? 'waiting' : 'open';
  }

  function select(seq: number | undefined): void {
    playback.stop();
    setSelected(seq);
  }

  function filterBy(next: StepFilter): void {
    setFilter(next);
    if (next === 'all' || (selected !== undefined && step && passesFilter(step, next))) return;
    // A running task is still followed; in one that has ended, the first match goes on the stage.
    select(live ? undefined : steps.find((one) => passesFilter(one, next))?.seq);
  }

  useStepKeys(!live, frames, selected, select);

  return (
    <div className="session" {...drop}>
      <SessionHeader
        command={runningCommand(steps.at(-1))}
        summary={summary}
        title={title ?? summary.title}
        elsewhere={elsewhere}
        atLimit={heldByLimit(timeline)}
      />
      <div
        className="session-centre"
        data-busy={request ? '' : undefined}
        data-ended={timeline.ending ? '' : undefined}
        data-reviewing={timeline.ending && picked?.type === 'step' ? '' : undefined}
      >
        <Stage
          timeline={timeline}
          step={step}
          progress={step ? progressOf(step) : 'over'}
          following={selected === undefined}
          output={output?.step === step?.number ? output?.text : undefined}
          onFollow={() => select(undefined)}
        />
        <Dock
          timeline={timeline}
          steps={steps}
          ending={picked?.type === 'session_ended' ? picked : timeline.ending}
          followUp={live ? undefined : followUp}
          elsewhere={elsewhere}
        />
        <FilmStrip steps={frames} current={step} selected={selected} playback={playback} onSelect={select} />
      </div>
      <section className="session-side" aria-label="Timeline">
        {!live && (
          <RiskyActions
            session={summary.id}
            steps={steps}
            selected={selected}
            onSelect={(seq) => {
              if (filter === 'errors') setFilter('all');
              select(seq);
            }}
          />
        )}
        <StepList
          task={summary.task}
          rows={rows}
          activity={
            summary.status === 'running' && !timeline.retry && !replaying && !summary.options.clientDrives
              ? stream
              : undefined
          }
          selected={selected}
          filter={filter}
          onFilter={filterBy}
          progressOf={progressOf}
          onSelect={select}
        />
        <TellBox timeline={timeline} elsewhere={elsewhere} onSent={() => select(undefined)} />
      </section>
    </div>
  );
}

function runningCommand(step: Step | undefined): string | undefined {
  return step?.allowed && !step.finished && step.description.kind === 'shell'
    ? step.description.title
    : undefined;
}
