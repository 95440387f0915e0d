import { useEffect, useState } from 'react';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import { api } from '../bridge.ts';
import { Labelled } from '../widgets/field.tsx';

interface Props {
  options: TaskOptions;
  onChange(change: Partial<TaskOptions>): void;
}

/** Shows nothing to someone who has no connector. */
export function ConnectorPicker({ options: { connectors: chosen = [], approval }, onChange }: Props) {
  const [stored, setStored] = useState<string[]>([]);
  useEffect(() => {
    const load = () => void api.listConnectorNames().then(setStored, () => {});
    load();
    // One may have been added at a terminal.
    window.addEventListener('focus', load);
    return () => window.removeEventListener('focus', load);
  }, []);
  const names = [...new Set([...stored, ...chosen])];
  if (names.length === 0) return null;

  function toggle(name: string, on: boolean): void {
    const next = on ? [...chosen, name] : chosen.filter((each) => each !== name);
    onChange({ connectors: next.length > 0 ? next : undefined });
  }
  const asking =
    approval.mode === 'never' ? 'with “Never” they do not ask' : 'a tool asks until you allow it';
  return (
    <Labelled label="Connectors" hint={`They work outside the sandbox and its network limit, and ${asking}.`}>
      <fieldset className="row task-connectors" aria-label="Connectors">
        {names.map((name) => (
          <label key={name} className="check">
            <input
              type="checkbox"
              checked={chosen.includes(name)}
              onChange={({ target }) => toggle(name, target.checked)}
            />
            {name}
          </label>
        ))}
      </fieldset>
    </Labelled>
  );
}
