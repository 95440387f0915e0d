import { useState } from 'react';
import type { ShownConnector, ShownTool, ToolPolicy } from '../../shared/connectors.ts';
import { counted, shorten, showInvisible } from '../../shared/text.ts';
import { TOOL_POLICY_LABELS } from '../../shared/wording/connectors.ts';
import { api } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';

/** Above this many there is a box to search them. */
const FEW = 20;

export function ToolList({
  connector,
  onChanged,
}: {
  connector: ShownConnector;
  onChanged(): Promise<void>;
}) {
  const { name, tools } = connector;
  const [open, setOpen] = useState(false);
  const [query, setQuery] = useState('');
  const shown = tools.filter((tool) =>
    `${tool.name} ${tool.description}`.toLowerCase().includes(query.toLowerCase()),
  );
  const readers = shown.filter(({ readOnly, policy }) => readOnly && policy === 'default');
  const count = (wanted: ToolPolicy) => tools.filter(({ policy }) => policy === wanted).length;

  async function set(chosen: ShownTool[], policy: ToolPolicy): Promise<void> {
    await attempt(
      api.setToolPolicy({ name, policy, tools: chosen.map(({ name, version }) => ({ name, version })) }),
    );
    await onChanged();
  }

  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        Tools{' '}
        <span className="hint">
          {count('allow')} of {tools.length} allowed{count('block') > 0 && `, ${count('block')} blocked`}
        </span>
      </summary>
      {open && (
        <div className="stack">
          {tools.length > FEW && (
            <input
              type="search"
              className="input"
              aria-label={`Search the tools of ${name}`}
              placeholder="Search the tools"
              value={query}
              onChange={({ target }) => setQuery(target.value)}
            />
          )}
          <ul className="safety-list connector-tools" aria-label={`Tools of ${name}`}>
            {shown.map((tool) => (
              <li key={tool.name} className="row">
                <div className="grow">
                  <p>
                    <code>{showInvisible(tool.name)}</code>{' '}
                    {tool.readOnly && <span className="chip">Marked read-only</span>}{' '}
                    {tool.changed && (
                      <span className="chip" data-tone="attention">
                        Changed since you allowed it
                      </span>
                    )}
                  </p>
                  <p className="hint" title={shorten(tool.description, 3000)}>
                    {showInvisible(shorten(tool.description, 140))}
                  </p>
                </div>
                <select
                  className="input"
                  aria-label={`Rule for ${tool.name}`}
                  value={tool.policy}
                  onChange={({ target }) => set([tool], target.value as ToolPolicy)}
                >
                  {Object.entries(TOOL_POLICY_LABELS).map(([policy, label]) => (
                    <option key={policy} value={policy}>
                      {label}
                    </option>
                  ))}
                </select>
              </li>
            ))}
          </ul>
          {readers.length > 0 && (
            <div className="row">
              <button type="button" className="button small" onClick={() => set(readers, 'allow')}>
                Allow {counted(readers.length, 'read-only tool')}
              </button>
              <p className="grow hint">
                The mark is the server’s own claim. What a tool reads goes to the model.
              </p>
            </div>
          )}
        </div>
      )}
    </details>
  );
}
