import { useState } from 'react';
import { isLive, type SessionSummary } from '../../shared/sessions/summary.ts';
import { shorten } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { announce, attempt } from '../stores/messages.ts';
import { openTask } from '../stores/navigation.ts';
import { Form } from '../widgets/form.tsx';
import { Icon } from '../widgets/icon.tsx';
import { Popover } from '../widgets/popover.tsx';
import { SubmitRow } from '../widgets/submit-row.tsx';
import { Confirm } from './confirm.tsx';
import { ExportForm } from './export-form.tsx';

interface Props {
  session: SessionSummary;
  /** Called before a change that takes the session from its place in the list. */
  onMoving(): void;
}

export function SessionMenu(props: Props) {
  return (
    <Popover
      label={`Actions for ${shorten(props.session.title, 60)}`}
      className="button quiet square"
      face={<Icon name="more" />}
    >
      {(close) => <Choices {...props} close={close} />}
    </Popover>
  );
}

function Choices({ session: summary, onMoving, close }: Props & { close(): void }) {
  const { id: session, title, pinned, status } = summary;
  const [form, setForm] = useState<'rename' | 'export' | 'delete'>();

  async function move(work: () => Promise<unknown>, done: string): Promise<void> {
    close();
    onMoving();
    if (await attempt(work())) announce(`${done} ${title}`);
  }

  if (form === 'export') return <ExportForm session={session} />;
  if (form === 'rename') return <RenameForm summary={summary} close={close} />;
  if (form === 'delete') {
    return (
      <div className="history-form">
        <Confirm
          verb="Delete for good"
          onConfirm={() => move(() => api.deleteSession({ session }), 'Deleted')}
          onCancel={close}
        >
          Delete this session, with its steps and pictures? The files in its work folder stay. Changes that
          you have not applied are lost.
        </Confirm>
      </div>
    );
  }
  const choice = (words: string, onClick: () => void, look = '') => (
    <button type="button" className={`button ${look}`} onClick={onClick}>
      {words}
    </button>
  );
  return (
    <div className="popover-menu">
      {choice('Rename…', () => setForm('rename'))}
      {choice(pinned ? 'Unpin' : 'Pin', () =>
        move(() => api.labelSession({ session, pinned: !pinned }), pinned ? 'Unpinned' : 'Pinned'),
      )}
      {!summary.options.clientDrives &&
        choice('Run again', () => {
          close();
          void attempt(api.retrySession({ session }).then(openTask));
        })}
      {choice('Export…', () => setForm('export'))}
      {!isLive(status) && choice('Delete…', () => setForm('delete'), 'danger')}
    </div>
  );
}

function selectAll(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}

function RenameForm({ summary, close }: { summary: SessionSummary; close(): void }) {
  const [title, setTitle] = useState(summary.title);
  return (
    <Form
      className="history-form stack"
      onSubmit={async () => {
        if (await attempt(api.labelSession({ session: summary.id, title }))) close();
      }}
    >
      <input
        ref={selectAll}
        className="input"
        dir="auto"
        aria-label="Name"
        placeholder="The task’s first line"
        maxLength={120}
        value={title}
        onChange={({ target }) => setTitle(target.value)}
      />
      <SubmitRow verb="Rename" cancel={close} />
    </Form>
  );
}
