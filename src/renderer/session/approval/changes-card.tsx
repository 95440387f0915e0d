import './approval-card.css';
import type { StagedChanges } from '../../../shared/sessions/staged.ts';
import type { SessionSummary } from '../../../shared/sessions/summary.ts';
import { counted } from '../../../shared/text.ts';
import { api } from '../../bridge.ts';
import { useWarned } from '../../desktops/use-warned.tsx';
import { refresh, useAnswer } from '../../stores/queries.ts';
import { ScrollBox } from '../../widgets/scroll-box.tsx';
import { useArmed } from '../../widgets/use-armed.ts';
import { ChangeList, useTicks } from './change-list.tsx';

/** The staged work of a session that has ended. */
export function ChangesCard({ summary: { id: session } }: { summary: SessionSummary }) {
  const changes = useAnswer('stagedChanges', { session });
  return changes?.rows.length ? <Waiting session={session} changes={changes} /> : null;
}

function Waiting({ session, changes }: { session: string; changes: StagedChanges }) {
  const ticks = useTicks(changes);
  const { armed, guard } = useArmed();
  const { busy, start, note } = useWarned('Discard');

  const chosen = counted(ticks.ticked.length, 'change');
  const settle = (action: 'apply' | 'discard') =>
    start(async (sure) => {
      if (action === 'discard' && !sure)
        return { warning: `Discard ${chosen} for good? Your files stay as they are.` };
      const done = await api.settleChanges({ session, action, ids: ticks.ticked });
      await refresh('stagedChanges');
      return { done };
    });
  const button = (action: 'apply' | 'discard', label: string, className: string) => (
    <button
      type="button"
      className={className}
      aria-disabled={!armed || busy || ticks.ticked.length === 0}
      onClick={() => ticks.ticked.length > 0 && settle(action)}
    >
      {label}
    </button>
  );
  return (
    <section
      className="approval changes-card"
      aria-label="Changes not applied"
      data-tone="attention"
      {...guard}
    >
      <ScrollBox label="What would happen" className="approval-facts">
        <h2>{counted(changes.rows.length + changes.more, 'change')} not applied</h2>
        <ChangeList session={session} changes={changes} ticks={{ ...ticks, untouched: false }} />
      </ScrollBox>
      <div className="approval-answers">
        {note}
        <div className="row">
          {button('apply', `Apply ${chosen}`, 'button primary')}
          {button('discard', `Discard ${chosen}`, 'button')}
        </div>
      </div>
    </section>
  );
}
