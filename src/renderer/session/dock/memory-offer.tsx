import '../../library/library.css';
import { useRef } from 'react';
import { isLive, type SessionSummary } from '../../../shared/sessions/summary.ts';
import { MemoryRow } from '../../library/memory-row.tsx';
import { useCall } from '../../stores/queries.ts';
import { Card } from '../../widgets/card.tsx';

/** Offers the memories that a session wrote, once it has ended. */
export function MemoryOffer({ summary }: { summary: SessionSummary }) {
  return isLive(summary.status) ? null : <Offer session={summary.id} />;
}

function Offer({ session }: { session: string }) {
  const items = useCall('listMemories', { session }).value ?? [];
  const list = useRef<HTMLUListElement>(null);
  const waiting = items.filter(({ accepted }) => !accepted).reverse();
  if (waiting.length === 0) return null;
  const onLeave = () =>
    (waiting.length > 1 ? list.current : list.current?.closest<HTMLElement>('[data-area]'))?.focus();
  return (
    <Card
      title={`Remember ${waiting.length > 1 ? `these ${waiting.length}` : 'this'} for later tasks?`}
      icon="note"
      tone="attention"
    >
      <ul ref={list} className="memory-offer" tabIndex={-1}>
        {waiting.map((memory) => (
          <MemoryRow key={memory.id} memory={memory} onLeave={onLeave} />
        ))}
      </ul>
    </Card>
  );
}
