import '../safety/safety.css';
import './connectors.css';
import { useRef, useState } from 'react';
import { api } from '../bridge.ts';
import { announce, attempt } from '../stores/messages.ts';
import { refresh, useCall } from '../stores/queries.ts';
import { ProblemNote } from '../widgets/note.tsx';
import { ConnectorForm } from './connector-form.tsx';
import { ConnectorRow } from './connector-row.tsx';

/** A connector comes with rules and secrets of its own. */
const refreshAll = () => refresh('listConnectors', 'listRules', 'listSecrets');

export function ConnectorsSection() {
  const { value: items, problem } = useCall('listConnectors');
  const intro = useRef<HTMLParagraphElement>(null);
  const [starting, setStarting] = useState<string[]>([]);

  async function check(name: string): Promise<void> {
    setStarting((names) => [...names, name]);
    await attempt(api.checkConnector({ name }));
    await refreshAll();
    setStarting((names) => names.filter((each) => each !== name));
  }

  function added(names: string[]): void {
    intro.current?.focus({ preventScroll: true });
    intro.current?.scrollIntoView({ block: 'center' });
    announce(`Added: ${names.join(', ')}`);
    void refreshAll();
    for (const name of names) void check(name);
  }

  async function remove(name: string): Promise<void> {
    if (await attempt(api.removeConnector({ name }))) announce(`The connector ${name} is removed.`);
    // The button that had the focus is about to go.
    intro.current?.focus({ preventScroll: true });
    await refreshAll();
  }

  return (
    <>
      <p ref={intro} className="muted" tabIndex={-1}>
        With your MCP servers, Claude can use mail, calendars and trackers without clicking. You choose them
        for each task. They work outside the sandbox, so each tool asks until you allow it.
      </p>
      <ProblemNote problem={problem} />
      {!!items?.length && (
        <ul className="safety-list" aria-label="Your connectors">
          {items.map((connector) => (
            <ConnectorRow
              key={connector.name}
              connector={connector}
              starting={starting.includes(connector.name)}
              onCheck={() => check(connector.name)}
              onChanged={refreshAll}
              onRemove={() => remove(connector.name)}
            />
          ))}
        </ul>
      )}
      <ConnectorForm onAdded={added} />
    </>
  );
}
