import './messages.css';
import { showProblem, useMessages } from '../stores/messages.ts';
import { Icon } from './icon.tsx';
import { ProblemNote } from './note.tsx';

export function Messages() {
  const { problem, spoken } = useMessages();
  const dismiss = (
    <button
      type="button"
      className="button small quiet square"
      aria-label="Dismiss"
      onClick={() => showProblem(undefined)}
    >
      <Icon name="close" />
    </button>
  );
  return (
    <>
      <div className="messages">
        <ProblemNote problem={problem} action={dismiss} />
      </div>
      <div className="unseen" role="log" aria-label="Announcements">
        <p key={spoken.count}>{spoken.text}</p>
      </div>
    </>
  );
}
