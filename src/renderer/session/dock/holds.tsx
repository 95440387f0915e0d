import type { EventOf, PauseReason } from '../../../shared/sessions/events.ts';
import type { SessionSummary } from '../../../shared/sessions/summary.ts';
import type { Timeline } from '../../../shared/sessions/timeline.ts';
import { agentOf, type QueuedTask } from '../../../shared/tasks/tasks.ts';
import { formatDuration, shorten } from '../../../shared/text.ts';
import { TakeoverButton, useTakenOver } from '../../desktops/takeover.tsx';
import { cancelTask } from '../../queued/actions.ts';
import { Card } from '../../widgets/card.tsx';
import { Markdown } from '../../widgets/markdown.tsx';
import { Note } from '../../widgets/note.tsx';
import { useNow } from '../../widgets/use-now.ts';
import { GoOn, type Limit, limitReached } from './go-on.tsx';

export function RetryNote({ retry }: { retry: EventOf<'retry_scheduled'> }) {
  const left = retry.until - useNow(true);
  return (
    <Note tone="attention" icon="clock">
      <strong>{retry.cause}</strong>{' '}
      <span role="timer">
        {left > 0 ? `Trying again in ${formatDuration(Math.ceil(left / 1000) * 1000)}.` : 'Trying again now…'}
      </span>{' '}
      <span className="hint">Retry {retry.attempt}</span>
    </Note>
  );
}

const PAUSE_TITLES: Record<PauseReason, string> = {
  person: 'Paused',
  steps: 'Reached the step limit',
  cost: 'Reached the cost limit',
  stall: 'Claude seems stuck',
  layout: 'The monitors changed',
  takeover: 'You have the desktop',
  input: 'You used the mouse or keyboard',
  disk: 'The disk is full',
};
const PAUSE_LIMITS: Partial<Record<PauseReason, Limit>> = { steps: 'maxSteps', cost: 'maxCost' };

/** Whether resuming would only pause again, because the limit has not been raised. */
export function heldByLimit({ pause, summary }: Timeline): boolean {
  return pause !== undefined && pause.reason in PAUSE_LIMITS && limitReached(summary) !== undefined;
}

export function PauseCard(props: { pause: EventOf<'paused'>; summary: SessionSummary; elsewhere: boolean }) {
  const { pause, summary, elsewhere } = props;
  // The person knows why, and Resume is where Pause was. A waiting request keeps its room.
  if (pause.reason === 'person') {
    return (
      <Note tone="attention" icon="pause">
        <strong>Paused.</strong> Nothing runs until you resume.
      </Note>
    );
  }
  // Hand back is where Take over was, and the screen needs the room.
  if (pause.reason === 'takeover') {
    return (
      <Note tone="active" icon="screen">
        <strong>{PAUSE_TITLES.takeover}.</strong> Nothing is recorded. {agentOf(summary.options)} sees the
        screen as you hand it back.
      </Note>
    );
  }
  const label = pause.reason === 'input' ? 'Resume' : 'Go on';
  const actions = !elsewhere && <GoOn summary={summary} label={label} limit={PAUSE_LIMITS[pause.reason]} />;
  return (
    <Card title={PAUSE_TITLES[pause.reason]} icon="pause" tone="attention" actions={actions}>
      <p>{pause.message}</p>
    </Card>
  );
}

export function QuestionCard({
  question,
  agent,
  elsewhere,
}: {
  question: EventOf<'question_asked'>;
  agent: string;
  elsewhere: boolean;
}) {
  const taken = useTakenOver(question.session);
  const how = question.takeover
    ? 'Take over to do it yourself, or answer in the message box.'
    : 'Answer in the message box.';
  const offer = question.takeover && !elsewhere && (
    <TakeoverButton session={question.session} taken={false} primary />
  );
  if (taken && question.takeover) {
    return (
      <Note tone="attention" icon="speech">
        <p className="prose" dir="auto">
          {shorten(question.question, 400)}
        </p>
      </Note>
    );
  }
  return (
    <Card
      title={`${agent} ${question.takeover ? 'needs your help' : 'has a question'}`}
      icon="speech"
      tone="attention"
      aside={offer}
    >
      <Markdown text={question.question} />
      <p className="hint">{elsewhere ? 'Answer at the terminal.' : how}</p>
    </Card>
  );
}

export function FollowUpNote({ task }: { task: QueuedTask }) {
  const cancel = (
    <button type="button" className="button small" onClick={() => cancelTask(task)}>
      Cancel
    </button>
  );
  return (
    <Note tone="active" icon="clock" action={cancel}>
      <strong>Queued to go on.</strong> {task.waitingFor}
      {task.text && (
        <p className="hint" dir="auto">
          {shorten(task.text, 200)}
        </p>
      )}
    </Note>
  );
}
