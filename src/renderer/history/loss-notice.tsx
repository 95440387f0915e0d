import './loss-notice.css';
import { holdsTasks, type RecordedLoss } from '../../shared/losses.ts';
import { describeLosses } from '../../shared/wording/losses.ts';
import { api } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';
import { go } from '../stores/navigation.ts';
import { useAnswer } from '../stores/queries.ts';
import { Note } from '../widgets/note.tsx';
import { useArmed } from '../widgets/use-armed.ts';

/** Stands above every view until the person has acknowledged what was lost, here or with the command. */
export function LossNotice() {
  const losses = useAnswer('getLosses') ?? [];
  return losses.length > 0 ? <Notice key={losses.map(({ id }) => id).join()} losses={losses} /> : null;
}

function Notice({ losses }: { losses: RecordedLoss[] }) {
  const { guard } = useArmed();
  const { cause, lines, kept } = describeLosses(losses);
  const held = losses.some(holdsTasks);
  const acknowledge = () => attempt(api.acknowledgeLosses({ ids: losses.map(({ id }) => id) }));
  return (
    <section className="loss-notice" aria-label="Lost data" {...guard}>
      <Note tone={held ? 'bad' : 'attention'} icon="alert" role="alert">
        <strong>{cause}</strong>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list scrolls, by keyboard too */}
        <ul tabIndex={0}>
          {[...lines, ...kept].map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
        <div className="loss-notice-foot">
          <span className="grow">{held && 'No task runs until you have checked your rules and limits.'}</span>
          {held && (
            <button type="button" className="button" onClick={() => go({ view: 'settings' })}>
              Open Settings
            </button>
          )}
          <button type="button" className="button" onClick={acknowledge}>
            {held ? 'Let tasks run' : 'Dismiss'}
          </button>
        </div>
      </Note>
    </section>
  );
}
