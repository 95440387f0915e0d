import { tellKey } from '../stores/drafts.ts';
import './tell-box.css';
import { isLive } from '../../shared/sessions/summary.ts';
import type { Timeline } from '../../shared/sessions/timeline.ts';
import { agentOf } from '../../shared/tasks/tasks.ts';
import { api } from '../bridge.ts';
import { setUnsent, type Unsent, useDraft } from '../stores/drafts.ts';
import { attempt } from '../stores/messages.ts';
import { isEnter } from '../widgets/keys.ts';

interface Props {
  timeline: Timeline;
  elsewhere: boolean;
  onSent(): void;
}

function placeholderFor({ summary, question }: Timeline, elsewhere: boolean): string {
  if (elsewhere) return 'This session is answered at its terminal';
  const { client, clientDrives } = summary.options;
  if (clientDrives) return isLive(summary.status) ? `Tell ${client} something…` : `Go on in ${client}`;
  if (question) return 'Answer Claude…';
  if (summary.options.routine?.useModel === false) return 'This replay runs without Claude';
  return isLive(summary.status) ? 'Tell Claude something…' : 'Ask for a follow-up…';
}

export function TellBox({ timeline, elsewhere, onSent }: Props) {
  const { id: session, options, status } = timeline.summary;
  const closed = elsewhere || (options.clientDrives && !isLive(status));
  const text = useDraft<Unsent>(tellKey(session))[0]?.text ?? '';

  async function send(): Promise<void> {
    if (!text.trim()) return;
    // Emptied at once so that typing can go on, and put back if it could not be sent.
    setUnsent(session, () => '');
    if (await attempt(api.tellSession({ session, text }))) onSent();
    else setUnsent(session, (later) => [text, later].filter(Boolean).join('\n'));
  }

  return (
    <div className="tell-box">
      <textarea
        className="input"
        aria-label={`Message to ${agentOf(options)}`}
        data-area
        dir="auto"
        placeholder={placeholderFor(timeline, elsewhere)}
        disabled={closed}
        value={text}
        onChange={({ target }) => setUnsent(session, () => target.value)}
        onKeyDown={(event) => {
          if (!isEnter(event)) return;
          event.preventDefault();
          void send();
        }}
      />
      {text.trim() && !closed && (
        <div className="row">
          <span className="hint grow">
            {timeline.request ? 'This does not answer the request.' : 'Shift+Enter adds a line.'}
          </span>
          <button type="button" className="button small primary" onClick={send}>
            Send
          </button>
        </div>
      )}
    </div>
  );
}
