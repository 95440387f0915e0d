import './dock.css';
import { useRef } from 'react';
import type { EventOf } from '../../../shared/sessions/events.ts';
import { isLive } from '../../../shared/sessions/summary.ts';
import type { Step, Timeline } from '../../../shared/sessions/timeline.ts';
import { agentOf, type QueuedTask } from '../../../shared/tasks/tasks.ts';
import { DesktopCards } from '../../desktops/session-cards.tsx';
import { Note } from '../../widgets/note.tsx';
import { ApprovalCard } from '../approval/approval-card.tsx';
import { ChangesCard } from '../approval/changes-card.tsx';
import { FollowUpNote, PauseCard, QuestionCard, RetryNote } from './holds.tsx';
import { MemoryOffer } from './memory-offer.tsx';
import { MismatchCard } from './mismatch-card.tsx';
import { InterruptedCard, OutcomeCard } from './outcome-card.tsx';
import { endingMismatch, RoutineNote } from './routine-note.tsx';

interface Props {
  timeline: Timeline;
  steps: Step[];
  /** The ending to show: the newest, or an earlier one that the person selected. */
  ending: EventOf<'session_ended'> | undefined;
  followUp: QueuedTask | undefined;
  elsewhere: boolean;
}

const EARLIER_STEPS = 2;

/** Claude's last words before the step, unless the person has spoken or too much has happened since. */
function saidBefore({ entries }: Timeline, step: Step): string | undefined {
  const recent = entries.slice(-12).filter(({ seq }) => seq < step.seq);
  const words = recent.findLast(({ type }) => type !== 'step' && type !== 'notice');
  return words?.type === 'commentary' ? words.text : undefined;
}

/** Under the stage: whatever holds the session up, or how it ended. */
export function Dock({ timeline, steps, ending, followUp, elsewhere }: Props) {
  const { summary, request, question, pause, retry } = timeline;
  const dock = useRef<HTMLDivElement>(null);
  const step = request && steps.findLast(({ number }) => number === request.step);
  const mismatch = ending === timeline.ending && !followUp && endingMismatch(timeline);
  const ran = ({ finished, description }: Step) =>
    finished?.outcome === 'done' && description.kind !== 'look';
  return (
    <div ref={dock} className="dock" data-area tabIndex={-1}>
      {elsewhere && !request && (
        <Note icon="terminal">
          A command started this task, so it is answered at that terminal. You can watch it here, or stop it.
        </Note>
      )}
      {retry && <RetryNote retry={retry} />}
      {pause && <PauseCard key={pause.seq} pause={pause} summary={summary} elsewhere={elsewhere} />}
      {question && (
        <QuestionCard question={question} agent={agentOf(summary.options)} elsewhere={elsewhere} />
      )}
      {request && (
        <ApprovalCard
          key={request.id}
          request={request}
          agent={agentOf(summary.options)}
          step={step}
          earlier={request.changes ? [] : steps.slice(-12).filter(ran).slice(-EARLIER_STEPS)}
          said={step ? saidBefore(timeline, step) : request.changes?.answer}
          elsewhere={elsewhere}
          // The focus waits here, where keys do nothing, and Tab leads into the next card.
          onAnswered={() => dock.current?.focus()}
        />
      )}
      {mismatch && <MismatchCard mismatch={mismatch} summary={summary} />}
      {ending && !request && !mismatch && (
        <OutcomeCard
          key={ending.seq}
          ending={ending}
          summary={summary}
          open={ending === timeline.ending && !followUp}
          begun={timeline.screen !== undefined || steps.length > 0}
        />
      )}
      {summary.status === 'interrupted' && !followUp && <InterruptedCard summary={summary} />}
      {!isLive(summary.status) && <ChangesCard key={summary.id} summary={summary} />}
      <DesktopCards timeline={timeline} />
      <MemoryOffer summary={summary} />
      <RoutineNote timeline={timeline} steps={steps} />
      {followUp && <FollowUpNote task={followUp} />}
    </div>
  );
}
