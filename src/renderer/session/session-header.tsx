import './session-header.css';
import { isLive, type SessionSummary } from '../../shared/sessions/summary.ts';
import type { OptionChange } from '../../shared/tasks/tasks.ts';
import { counted, formatCost, formatDuration } from '../../shared/text.ts';
import { desktopLabel } from '../../shared/wording/labels.ts';
import { api } from '../bridge.ts';
import { TakeoverButton, useTakenOver } from '../desktops/takeover.tsx';
import { ApprovalSwitch } from '../options/approval-switch.tsx';
import { ModelFields } from '../options/model-fields.tsx';
import { attempt } from '../stores/messages.ts';
import { openTask } from '../stores/navigation.ts';
import { ArmedButton } from '../widgets/armed-button.tsx';
import { Icon } from '../widgets/icon.tsx';
import { Popover } from '../widgets/popover.tsx';
import { useNow } from '../widgets/use-now.ts';
import { useWork } from '../widgets/use-work.ts';

interface Props {
  summary: SessionSummary;
  title: string;
  /** A command owns the session, so only Stop reaches it. */
  elsewhere: boolean;
  /** The card under the stage has the only way to go on. */
  atLimit: boolean;
  /** The title of the command that is running now. */
  command: string | undefined;
}

export function SessionHeader({ summary, title, elsewhere, atLimit, command }: Props) {
  const { id: session, status, options } = summary;
  const live = isLive(status);
  const change = (part: OptionChange) => attempt(api.changeOptions({ session, change: part }));
  const taken = useTakenOver(session);
  const toggle = status === 'paused' ? api.resumeSession : api.pauseSession;
  return (
    <header className="session-header" data-area tabIndex={-1}>
      <div className="session-heading">
        <h1 className="one-line" dir="auto" title={title}>
          {title}
        </h1>
        <Facts summary={summary} />
      </div>
      <div className="session-controls session-settings">
        <span className="hint" aria-hidden>
          Ask before
        </span>
        <ApprovalSwitch
          value={options.approval}
          disabled={elsewhere}
          onChange={(approval) => change({ approval })}
        />
        <Popover
          label="Model and limits"
          className="button quiet square session-options"
          face={<Icon name="sliders" />}
          disabled={elsewhere}
        >
          {() => (
            <div className="stack">
              <ModelFields scope={session} value={options} onChange={change} />
              {summary.workFolder && (
                <p className="hint prose">
                  Work folder: <bdi>{summary.workFolder}</bdi>
                </p>
              )}
            </div>
          )}
        </Popover>
      </div>
      <div className="session-controls">
        {live && !elsewhere && !taken && !atLimit && (
          <button type="button" className="button" onClick={() => attempt(toggle({ session }))}>
            {status === 'paused' ? 'Resume' : 'Pause'}
          </button>
        )}
        {live && !elsewhere && <TakeoverButton session={session} taken={taken} command={command} />}
        {live && (
          <button
            type="button"
            className="button danger"
            onClick={() => attempt(api.stopSession({ session }))}
          >
            Stop
          </button>
        )}
        {!live && !options.clientDrives && options.routine?.row === undefined && (
          <RetryButton summary={summary} />
        )}
      </div>
    </header>
  );
}

/** It takes the place of Stop, so a click meant for that must not start the task again. */
function RetryButton({ summary: { id: session, status } }: { summary: SessionSummary }) {
  const { busy, run } = useWork();
  return (
    <ArmedButton
      title="Queue the same task afresh"
      aria-disabled={busy}
      onClick={() => run(() => attempt(api.retrySession({ session }).then(openTask)))}
    >
      {status === 'done' ? 'Run again' : 'Retry'}
    </ArmedButton>
  );
}

function Facts({ summary }: { summary: SessionSummary }) {
  const { status, options, steps, cost, activeMs, updatedAt } = summary;
  const now = useNow(isLive(status));
  const facts = [
    desktopLabel(options.desktop),
    counted(steps, 'step'),
    formatDuration(activeMs + (isLive(status) ? now - updatedAt : 0)),
    cost === null
      ? formatCost(cost)
      : `${formatCost(cost, summary.estimated)} of ${formatCost(options.maxCost)}`,
  ];
  return <p className="hint one-line session-facts">{facts.join(' · ')}</p>;
}
