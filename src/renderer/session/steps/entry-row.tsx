import './entry-row.css';
import { memo, type ReactNode } from 'react';
import type { Step, TimelineEntry } from '../../../shared/sessions/timeline.ts';
import { showInvisible, withoutMarkdown } from '../../../shared/text.ts';
import { STATUS_LABELS } from '../../../shared/wording/labels.ts';
import { Icon, type IconName } from '../../widgets/icon.tsx';
import type { Tone } from '../../widgets/tones.ts';
import { clock, endingWords, type Progress, stepDetail } from '../step-words.ts';
import { Thumbnail } from './thumbnail.tsx';

export const EntryRow = memo(function EntryRow(props: {
  entry: TimelineEntry;
  progress: Progress;
}): ReactNode {
  const { entry, progress } = props;
  switch (entry.type) {
    case 'step':
      return <StepRow step={entry} progress={progress} />;
    case 'commentary':
      return (
        <p className="entry-words prose muted" dir="auto">
          {entry.text.trim()}
        </p>
      );
    case 'person_said':
      return <Said who="You" text={entry.text} />;
    case 'question_closed':
      return <Said who="You" text={entry.reply ?? ''} />;
    case 'question_asked':
      return <Marker icon="speech" tone="active" text={withoutMarkdown(entry.question)} />;
    case 'notice':
      return entry.level === 'warning' ? (
        <Marker icon="alert" tone="attention" text={entry.text} />
      ) : (
        <Marker icon="info" text={entry.text} />
      );
    case 'paused':
      return <Marker icon="pause" text={entry.message || STATUS_LABELS.paused} />;
    case 'session_resumed':
      return <Marker icon="clock" text="Continued" />;
    case 'session_interrupted':
      return <Marker icon="alert" tone="attention" text={STATUS_LABELS.interrupted} />;
    case 'session_ended': {
      const { label, ...look } = endingWords(entry);
      // A replay that stopped has said why in the row before.
      return <Marker {...look} text={label} detail={entry.remedies ? undefined : entry.problem?.cause} />;
    }
  }
});

function StepRow({ step, progress }: { step: Step; progress: Progress }) {
  const { text, tone } = stepDetail(step, progress);
  const title = showInvisible(step.description.title);
  return (
    <div
      className="entry-step"
      data-waiting={progress === 'waiting' || undefined}
      title={`${title}\n${text}`}
    >
      <Thumbnail step={step} />
      <span className="unseen">Step {step.number}: </span>
      <span className="one-line entry-title">
        {step.description.kind === 'shell' ? <code>{title}</code> : title}
      </span>
      <span className="one-line hint toned entry-detail" data-tone={tone}>
        {text}
      </span>
      <span className="hint entry-time">{clock(step.elapsedMs)}</span>
    </div>
  );
}

export function Said({ who, text }: { who: string; text: string }) {
  return (
    <div className="entry-words">
      <div className="entry-said">
        <span className="hint">{who}</span>
        <p className="prose" dir="auto">
          {text}
        </p>
      </div>
    </div>
  );
}

function Marker(props: { icon: IconName; tone?: Tone; text: string; detail?: string }) {
  const { icon, tone = 'plain', text, detail } = props;
  return (
    <div className="entry-words entry-marker toned" data-tone={tone}>
      <Icon name={icon} />
      <p className="prose grow" dir="auto">
        {text}
        {detail && <span className="hint">{detail}</span>}
      </p>
    </div>
  );
}
