import { useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { ShownMemory } from '../../shared/library.ts';
import { hasEvery, searchTerms } from '../../shared/search-terms.ts';
import { counted } from '../../shared/text.ts';
import type { Fetched } from '../stores/queries.ts';
import { EmptyState } from '../widgets/empty-state.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { MemoryEditor } from './memory-editor.tsx';
import { MemoryRow } from './memory-row.tsx';

const PAGE_SIZE = 50;

function matching(memories: ShownMemory[], query: string): ShownMemory[] {
  const terms = searchTerms(query);
  return memories.filter(({ content, type, sessionTitle }) =>
    hasEvery(terms, `${content} ${type} ${sessionTitle ?? ''}`),
  );
}

export function MemoryList({ listing: { value: items, problem } }: { listing: Fetched<ShownMemory[]> }) {
  const [query, setQuery] = useState('');
  const [limit, setLimit] = useState(PAGE_SIZE);
  const area = useRef<HTMLDivElement>(null);
  const [adding, setAdding] = useState(false);
  const adder = useRef<HTMLButtonElement>(null);
  if (!items) return <ProblemNote problem={problem} />;
  const found = matching(items, query);
  const groups = [
    {
      title: 'Waiting for you',
      hint: 'A page or a file could have planted these, so none is used until you accept it.',
      memories: found.filter(({ accepted }) => !accepted),
      tone: 'attention',
    },
    {
      title: 'Remembered',
      hint: 'Every task gets your preferences, and whichever of the rest fit it.',
      memories: found.filter(({ accepted }) => accepted),
    },
  ].filter(({ memories }) => memories.length > 0);

  function stopAdding(): void {
    flushSync(() => setAdding(false));
    adder.current?.focus();
  }

  return (
    <div className="library-section">
      <div className="row">
        {items.length > 0 && (
          <input
            type="search"
            className="input grow"
            dir="auto"
            aria-label="Search the memory"
            placeholder={`Search ${counted(items.length, 'memory', 'memories')}`}
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
        )}
        <button
          ref={adder}
          type="button"
          className="button"
          aria-expanded={adding}
          onClick={() => setAdding(true)}
        >
          Add a memory
        </button>
      </div>
      {adding && (
        <div className="panel">
          <MemoryEditor onSaved={() => setQuery('')} onClose={stopAdding} />
        </div>
      )}
      <p className="unseen" role="status">
        {query && `${found.length} found`}
      </p>
      <div ref={area} className="library-section" tabIndex={-1}>
        {items.length === 0 && !adding && (
          <EmptyState
            icon="note"
            title="Nothing remembered yet"
            text="Claude suggests things worth keeping as it works, or when you say “remember that…”. Later tasks get only those that you accept or add."
          />
        )}
        {items.length > 0 && found.length === 0 && (
          <EmptyState icon="note" title="No memory has those words" text="Try fewer or shorter ones." />
        )}
        {groups.map(({ title, hint, memories, tone }) => (
          <section key={title} aria-label={title}>
            <h2 className="eyebrow">{title}</h2>
            <p className="hint">{hint}</p>
            <ul className="library-list" data-tone={tone}>
              {memories.slice(0, limit).map((memory) => (
                <MemoryRow
                  key={memory.id}
                  memory={memory}
                  withOrigin
                  onLeave={() => area.current?.focus({ preventScroll: true })}
                />
              ))}
            </ul>
          </section>
        ))}
        {groups.some(({ memories }) => memories.length > limit) && (
          <button type="button" className="button" onClick={() => setLimit(limit + PAGE_SIZE)}>
            Show older memories
          </button>
        )}
      </div>
    </div>
  );
}
