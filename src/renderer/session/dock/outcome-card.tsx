import type { EventOf } from '../../../shared/sessions/events.ts';
import type { SessionSummary } from '../../../shared/sessions/summary.ts';
import { STATUS_LABELS } from '../../../shared/wording/labels.ts';
import { api } from '../../bridge.ts';
import { RetryWithoutSandbox } from '../../desktops/sandbox-notes.tsx';
import { OutputTable } from '../../routines/output-table.tsx';
import { attempt } from '../../stores/messages.ts';
import { go } from '../../stores/navigation.ts';
import { AttachedFiles } from '../../task-form/task-files.tsx';
import { Card } from '../../widgets/card.tsx';
import { CopyButton } from '../../widgets/copy-button.tsx';
import { Markdown } from '../../widgets/markdown.tsx';
import { endingWords } from '../step-words.ts';
import { GoOn, limitReached } from './go-on.tsx';

interface Props {
  ending: EventOf<'session_ended'>;
  summary: SessionSummary;
  /** Whether the session can be continued from this ending. */
  open: boolean;
  /** Whether it ever got as far as its desktop. Until then, its files can be taken off. */
  begun: boolean;
}

const WITH_NO_ANSWER = {
  done: 'Claude ended without a closing message.',
  failed: 'Claude gave no reason.',
  stopped: 'Nothing more will run unless you continue.',
  limit: 'Nothing more will run unless you continue.',
};

export function OutcomeCard({ ending, summary, open, begun }: Props) {
  const { status, problem, check } = ending;
  const { files = [], clientDrives } = summary.options;
  const { label, tone, icon } = endingWords(ending);
  const answer = problem ? '' : ending.answer;
  // After Claude's own report that it could not do it, only new words from the person would help.
  const resumable =
    open && !clientDrives && status !== 'done' && (status !== 'failed' || problem !== undefined);
  const actions = resumable && (
    <>
      <GoOn summary={summary} label="Continue" limit={limitReached(summary)} />
      {problem?.remedy === 'no-sandbox' && <RetryWithoutSandbox summary={summary} />}
      {problem?.remedy === 'settings' && (
        <button type="button" className="button" onClick={() => go({ view: 'settings' })}>
          Open Settings
        </button>
      )}
    </>
  );
  return (
    <Card
      title={label}
      icon={icon}
      tone={tone}
      aside={answer && <CopyButton text={answer} />}
      actions={actions}
    >
      {problem && <p className="field-label">{problem.cause}</p>}
      {problem?.fix && <p>{problem.fix}</p>}
      {problem?.requestId && <p className="hint">Request {problem.requestId}</p>}
      {problem && open && !begun && files.length > 0 && (
        <ul className="row" aria-label="The task’s files">
          <AttachedFiles
            files={files}
            onChange={(change) => attempt(api.changeOptions({ session: summary.id, change }))}
          />
        </ul>
      )}
      {check && (
        <p data-tone={check.passed ? 'good' : 'bad'}>
          <span className="chip">{check.passed ? 'Check passed' : 'Check did not pass'}</span>{' '}
          <bdi>{check.evidence}</bdi>
        </p>
      )}
      {ending.outputs && <OutputTable outputs={ending.outputs} />}
      {answer && <Markdown text={answer} />}
      {!answer && !problem && !check && !clientDrives && <p className="muted">{WITH_NO_ANSWER[status]}</p>}
    </Card>
  );
}

export function InterruptedCard({ summary }: { summary: SessionSummary }) {
  const { client, clientDrives } = summary.options;
  const actions = !clientDrives && <GoOn summary={summary} label="Continue" limit={limitReached(summary)} />;
  return (
    <Card title={STATUS_LABELS.interrupted} icon="alert" tone="attention" actions={actions}>
      <p>
        {clientDrives
          ? `Deskhand closed while ${client} was at work.`
          : 'Deskhand closed while this task was under way. If you continue, it starts from a fresh look at the screen, and no step is repeated.'}
      </p>
    </Card>
  );
}
