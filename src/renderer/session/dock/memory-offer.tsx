import '../../library/library.css';
import { useCallback, useRef } from 'react';
import { isLive, type SessionSummary } from '../../../shared/sessions/summary.ts';
import { api } from '../../bridge.ts';
import { MemoryRow } from '../../library/memory-row.tsx';
import { Card } from '../../widgets/card.tsx';
import { useListing } from '../../widgets/use-listing.ts';

/** Offers the memories that a session wrote, once it has ended. */
export function MemoryOffer({ summary }: { summary: SessionSummary }) {
  return isLive(summary.status) ? null : <Offer session={summary.id} />;
}

function Offer({ session }: { session: string }) {
  const { items = [], reload } = useListing(useCallback(() => api.listMemories({ session }), [session]));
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
          <MemoryRow key={memory.id} memory={memory} reload={reload} onLeave={onLeave} />
        ))}
      </ul>
    </Card>
  );
}
