import { useState } from 'react';
import { CLIENTS, type Client, clientLine } from '../../shared/wording/clients.ts';
import { useSetup } from '../stores/setup.ts';
import { CommandLine } from '../widgets/command-line.tsx';
import { Select } from '../widgets/select.tsx';

export function AgentsSection() {
  const command = useSetup(({ info }) => info.command);
  const [client, setClient] = useState<Client>('claude');
  const [askInClient, setAskInClient] = useState(false);
  return (
    <>
      <p className="muted">
        A coding agent can use a private desktop through Deskhand, with no API key. You watch and approve
        here.
      </p>
      <Select<Client> label="Agent" choices={CLIENTS} value={client} onChange={setClient} />
      <label className="check">
        <input
          type="checkbox"
          checked={askInClient}
          onChange={({ target }) => setAskInClient(target.checked)}
        />
        <span>
          Ask me in the agent too{' '}
          <span className="hint">
            Only for one that shows its servers’ questions to you, and never answers them itself.
          </span>
        </span>
      </label>
      <CommandLine text={clientLine(client, command, askInClient)} />
    </>
  );
}
