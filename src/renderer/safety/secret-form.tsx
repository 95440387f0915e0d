import { type ClipboardEvent, useState } from 'react';
import { Failure } from '../../shared/problem.ts';
import { NewSecret, placeholderFor, type SecretInfo } from '../../shared/secrets.ts';
import { api } from '../bridge.ts';
import { announce } from '../stores/messages.ts';
import { useSetup } from '../stores/setup.ts';
import { Form } from '../widgets/form.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';
import { Entry } from './entry.tsx';
import { type FallbackPlace, KeyPlaceChoice } from './key-place-choice.tsx';

/** What is left unset follows the secret that is being replaced, so that nothing about it changes unasked. */
type Fields = { name: string; value: string; site?: string; program?: string; place?: FallbackPlace };
const EMPTY: Fields = { name: '', value: '' };

export function SecretForm({
  stored,
  onSaved,
}: {
  stored: SecretInfo[];
  onSaved(name: string): Promise<void>;
}) {
  const keyring = useSetup(({ key }) => key?.keyringAvailable);
  // Deliberately not a draft: a value is never written to the page's storage.
  const [form, setForm] = useState(EMPTY);
  const { busy, problem, run } = useWork();
  const name = form.name.trim();
  const replaced = stored.find((secret) => secret.name === name);
  const kept = replaced?.place === 'file' || replaced?.place === 'memory' ? replaced.place : undefined;
  const fallback = form.place ?? kept ?? 'memory';
  const texts = {
    ...form,
    site: form.site ?? replaced?.site ?? '',
    program: form.program ?? replaced?.program ?? '',
  };
  const complete = name !== '' && form.value !== '' && keyring !== undefined;
  const bind = (part: Exclude<keyof Fields, 'place'>) => ({
    value: texts[part],
    onChange: (text: string) => setForm({ ...form, [part]: text }),
  });

  const lines = form.value.trim().split('\n').length;

  function pasteLines(event: ClipboardEvent): void {
    const value = event.clipboardData.getData('text');
    if (!value.trim().includes('\n')) return;
    event.preventDefault();
    setForm({ ...form, value });
  }

  async function save(): Promise<void> {
    if (!complete) return;
    const secret = { ...texts, place: keyring ? (kept ?? 'keyring') : fallback } as const;
    const [fault] = NewSecret.safeParse(secret).error?.issues ?? [];
    if (fault) throw new Failure(`That ${String(fault.path[0])} will not do: ${fault.message}.`);
    await api.saveSecret(secret);
    setForm(EMPTY);
    announce(`The secret is saved as ${placeholderFor(name)}.`);
    await onSaved(name);
  }

  return (
    <Form className="stack safety-form" aria-label="New secret" onSubmit={() => run(save)}>
      <div className="field-grid">
        <Entry label="Name of the secret" placeholder="shop-password" {...bind('name')} />
        <Entry
          label="Value"
          type="password"
          hint={`${lines > 1 ? `It has ${lines} lines. ` : ''}It is never shown again.`}
          value={form.value}
          // The field itself would drop the line breaks of a private key.
          onChange={(text) => setForm({ ...form, value: lines > 1 ? '' : text })}
          onPaste={pasteLines}
        />
        <Entry label="Only for this site (optional)" placeholder="Any site" {...bind('site')} />
        <Entry label="Only for this program (optional)" placeholder="Any program" {...bind('program')} />
      </div>
      {keyring === false && form.value !== '' && (
        <KeyPlaceChoice kept="secret" value={fallback} onChange={(place) => setForm({ ...form, place })} />
      )}
      <div className="row">
        <button type="submit" className="button" aria-disabled={!complete || busy}>
          {replaced ? 'Replace secret' : 'Save secret'}
        </button>
        <p className="hint">Tasks get it when they next start or are continued.</p>
      </div>
      <ProblemNote problem={problem} />
    </Form>
  );
}
