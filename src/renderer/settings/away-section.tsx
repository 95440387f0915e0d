import { useState } from 'react';
import { Settings } from '../../shared/tasks/settings.ts';
import { api } from '../bridge.ts';
import { refresh, useAnswer } from '../stores/queries.ts';
import { changeSettings, useSetup } from '../stores/setup.ts';
import { Field, FieldFrame } from '../widgets/field.tsx';
import { Form } from '../widgets/form.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { textIn } from '../widgets/parse.ts';
import { useWork } from '../widgets/use-work.ts';

export function AwaySection() {
  return (
    <>
      <Field
        scope="settings"
        label="Command for events"
        value={useSetup(({ settings }) => settings.eventCommand)}
        parse={textIn(Settings.shape.eventCommand)}
        rule="Use up to 2,000 characters."
        placeholder="cat >> ~/deskhand-events.jsonl"
        hint="It runs when a task waits, fails or ends, and gets the event as JSON on its standard input."
        onChange={(eventCommand) => changeSettings({ eventCommand })}
      />
      <PassphraseForm />
    </>
  );
}

function PassphraseForm() {
  const isSet = useAnswer('hasPassphrase');
  const [typed, setTyped] = useState('');
  const { problem, run } = useWork();
  const save = (passphrase: string | null) =>
    run(async () => {
      await api.setPassphrase({ passphrase });
      setTyped('');
      await refresh('hasPassphrase');
    });
  const hint = isSet
    ? 'Approving from a terminal is on. “deskhand pending” lists what waits, and “deskhand approve” asks for this.'
    : 'Approving from a terminal, as over ssh, is off. Choose a passphrase to turn it on.';
  return (
    <Form className="stack" onSubmit={() => save(typed)}>
      <FieldFrame label="Passphrase for approving" hint={hint} refused={false}>
        {(names) => (
          <input
            {...names}
            className="input"
            type="password"
            autoComplete="off"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        )}
      </FieldFrame>
      <div className="row">
        <button type="submit" className="button" disabled={!typed}>
          {isSet ? 'Change passphrase' : 'Turn on'}
        </button>
        {isSet && (
          <button type="button" className="button danger" onClick={() => save(null)}>
            Turn off
          </button>
        )}
      </div>
      <ProblemNote problem={problem} />
    </Form>
  );
}
