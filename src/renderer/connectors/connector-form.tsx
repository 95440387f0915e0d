import { useState } from 'react';
import type { ConnectorReview } from '../../shared/connectors.ts';
import { api } from '../bridge.ts';
import { Entry } from '../safety/entry.tsx';
import { ArmedButton } from '../widgets/armed-button.tsx';
import { FieldFrame } from '../widgets/field.tsx';
import { Form } from '../widgets/form.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';
import { ServerText } from './server-text.tsx';

const EMPTY = { name: '', text: '', pairs: '' };

export function ConnectorForm({ onAdded }: { onAdded(names: string[]): void }) {
  // It may hold a token, so it is no draft.
  const [form, setForm] = useState(EMPTY);
  /** With the very input that it shows, which is then what is added. */
  const [review, setReview] = useState<{ form: typeof EMPTY; connectors: ConnectorReview[] }>();
  const { problem, run, dismiss } = useWork();
  const given = { ...form, pairs: form.pairs.split('\n') };
  const shown = review?.form === form ? review.connectors : undefined;

  function change(part: Partial<typeof EMPTY>): void {
    dismiss();
    setForm({ ...form, ...part });
  }

  async function add(): Promise<void> {
    const names = await api.addConnectors(given);
    setForm(EMPTY);
    onAdded(names);
  }

  const box = (key: 'text' | 'pairs', label: string, placeholder: string, hint: string) => (
    <FieldFrame label={label} hint={hint}>
      {(names) => (
        <textarea
          {...names}
          className="input code"
          dir="ltr"
          spellCheck={false}
          placeholder={placeholder}
          value={form[key]}
          onChange={({ target }) => change({ [key]: target.value })}
        />
      )}
    </FieldFrame>
  );

  return (
    <Form
      className="stack safety-form"
      aria-label="New connector"
      onSubmit={() => run(async () => setReview({ form, connectors: await api.reviewConnectors(given) }))}
    >
      {box(
        'text',
        'Command, address or JSON',
        'npx -y @modelcontextprotocol/server-filesystem ~/Notes',
        'As in the server’s instructions, or another program’s mcpServers.',
      )}
      <div className="field-grid">
        <Entry
          label="Name of the connector"
          placeholder="notes"
          hint="JSON brings its own names."
          maxLength={40}
          value={form.name}
          onChange={(name) => change({ name })}
        />
        {box(
          'pairs',
          'Variables or headers (optional)',
          'API_TOKEN=…',
          'One to a line. Tokens are kept as secrets.',
        )}
      </div>
      <div role="status" className="stack connector-review">
        {shown?.map(({ name, server, notes }) => (
          <div key={name} className="stack connector">
            <h3>{name}</h3>
            <ServerText server={server} />
            <p className="prose">{notes.join('\n')}</p>
          </div>
        ))}
      </div>
      <div className="row">
        <button type="submit" className="button" aria-disabled={!form.text.trim()}>
          Review
        </button>
        {shown && (
          <ArmedButton className="button primary" onClick={() => run(add)}>
            Add and start
          </ArmedButton>
        )}
      </div>
      <ProblemNote problem={problem} />
    </Form>
  );
}
