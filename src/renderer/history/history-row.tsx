import { memo } from 'react';
import { matchRuns, type SessionHit } from '../../shared/sessions/history.ts';
import { counted, formatCost, formatDuration, shorten, withoutMarkdown } from '../../shared/text.ts';
import { desktopLabel, statusLabel } from '../../shared/wording/labels.ts';
import { useActivity } from '../stores/activity.ts';
import { openAtStep } from '../stores/use-selection.ts';
import { STATUS_TONES } from '../widgets/tones.ts';
import { SessionMenu } from './session-menu.tsx';

const TIME = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });
const DATE = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });
const LINE_LENGTH = 160;

interface Props {
  found: SessionHit;
  /** What was searched for. */
  words: string;
  onMoving(session: string): void;
}

function Marked({ text, words }: { text: string; words: string }) {
  return matchRuns(text, words).map((run) =>
    run.matched ? <mark key={run.start}>{run.text}</mark> : run.text,
  );
}

export const HistoryRow = memo(function HistoryRow({ found, words, onMoving }: Props) {
  const followed = useActivity(({ sessions }) => sessions[found.id]);
  const session = followed && followed.updatedAt > found.updatedAt ? followed : found;
  const { id, title, status, answer, problem, denials, pinned, updatedAt } = session;
  const { hit } = found;
  // A hit in the title is marked there.
  const beyondTitle = hit?.text.startsWith(title) ? hit.text.slice(title.length) : hit?.text;
  const firstLine = answer.slice(0, 400).trim().split('\n', 1)[0] || problem?.cause || '';
  const line = hit?.step
    ? hit.text
    : shorten(withoutMarkdown(beyondTitle?.trim() || firstLine), LINE_LENGTH + 2);
  const facts = [
    (pinned ? DATE : TIME).format(updatedAt),
    desktopLabel(session.options.desktop),
    counted(session.steps, 'step'),
    ...(denials > 0 ? [counted(denials, 'denial')] : []),
    formatDuration(session.activeMs),
    formatCost(session.cost, session.estimated),
  ];
  return (
    <li className="history-row">
      <button type="button" className="history-open" onClick={() => openAtStep(id, hit?.step)}>
        <span className="grow">
          <span className="one-line field-label" dir="auto">
            <Marked text={title} words={words} />
          </span>
          {line && (
            <span className="history-line muted">
              {hit?.step && <span className="chip">Step {hit.step}</span>}
              <span className="one-line" dir="auto">
                <Marked text={line} words={words} />
              </span>
            </span>
          )}
          <span className="one-line hint">{facts.join(' · ')}</span>
        </span>
        <span className="chip" data-tone={STATUS_TONES[status]}>
          {statusLabel(session)}
        </span>
      </button>
      <SessionMenu session={session} onMoving={() => onMoving(id)} />
    </li>
  );
});
