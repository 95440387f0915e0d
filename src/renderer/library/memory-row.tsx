import { useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { type ShownMemory, unhidden } from '../../shared/library.ts';
import { MEMORY_TYPE_LABELS } from '../../shared/wording/labels.ts';
import { api } from '../bridge.ts';
import { announce, attempt } from '../stores/messages.ts';
import { openTask } from '../stores/navigation.ts';
import { refresh } from '../stores/queries.ts';
import { ArmedButton } from '../widgets/armed-button.tsx';
import { DeleteButton } from '../widgets/delete-button.tsx';
import { MemoryEditor } from './memory-editor.tsx';

interface Props {
  memory: ShownMemory;
  /** Left out inside the session that wrote it. */
  withOrigin?: boolean;
  /** The row is about to go, so the focus needs another place. */
  onLeave(): void;
}

const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });

export function MemoryRow({ memory, withOrigin, onLeave }: Props) {
  const { id, content, type, accepted, edited } = memory;
  const [editing, setEditing] = useState(false);
  const editButton = useRef<HTMLButtonElement>(null);
  const about = useId();

  async function settle(work: Promise<void>, spoken: string): Promise<void> {
    onLeave();
    if (await attempt(work)) announce(spoken);
    await refresh('listMemories');
  }
  const forget = () => settle(api.forgetMemory({ id }), 'Forgotten.');

  function stopEditing(): void {
    flushSync(() => setEditing(false));
    editButton.current?.focus();
  }

  if (editing) {
    return (
      <li className="library-row">
        <MemoryEditor memory={memory} onClose={stopEditing} />
      </li>
    );
  }
  return (
    <li className="library-row">
      <div className="library-words">
        <p id={about} className="prose" dir="auto">
          {unhidden(content)}
        </p>
        <p className="hint library-facts">
          <span className="chip">{MEMORY_TYPE_LABELS[type]}</span>
          {withOrigin && <Origin memory={memory} />}
          {!withOrigin && <span>{type === 'preference' ? 'For every task' : 'For tasks that it fits'}</span>}
          {edited && memory.session && <span>· edited by you</span>}
        </p>
      </div>
      <div className="row library-actions">
        {!accepted && (
          <ArmedButton
            className="button small"
            aria-describedby={about}
            onClick={() => settle(api.acceptMemory({ id }), 'Accepted.')}
          >
            Accept
          </ArmedButton>
        )}
        <button
          ref={editButton}
          type="button"
          className="button small quiet"
          aria-describedby={about}
          onClick={() => setEditing(true)}
        >
          Edit
        </button>
        {accepted ? (
          <DeleteButton verb="Delete" about={about} onConfirm={forget} />
        ) : (
          <button
            type="button"
            className="button small quiet"
            aria-describedby={about}
            // The second click of a double click would land on the row that has moved up.
            onClick={({ detail }) => detail < 2 && forget()}
          >
            Discard
          </button>
        )}
      </div>
    </li>
  );
}

function Origin({ memory: { session, sessionTitle, createdAt } }: { memory: ShownMemory }) {
  if (!session) return <span>{DAY.format(createdAt)} · added by you</span>;
  if (sessionTitle === null)
    return <span>{DAY.format(createdAt)} · from a session that has been deleted</span>;
  return (
    <>
      <span>{DAY.format(createdAt)} · from</span>
      <button type="button" className="library-link one-line" dir="auto" onClick={() => openTask(session)}>
        {sessionTitle}
      </button>
    </>
  );
}
