import { useId } from 'react';
import {
  DEFAULT_DESKTOP_NAME,
  type DesktopSpec,
  type Network,
  type PrivateDesktopSpec,
} from '../../shared/tasks/desktops.ts';
import { SandboxNotes } from '../desktops/sandbox-notes.tsx';
import { useDraft } from '../stores/drafts.ts';
import { Field, Labelled } from '../widgets/field.tsx';
import { Icon } from '../widgets/icon.tsx';
import { Popover } from '../widgets/popover.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { ChoiceCard } from './choice-card.tsx';
import { DisplayPicker } from './display-picker.tsx';
import { NamedDesktop } from './named-desktop.tsx';
import { readLocalPorts } from './task-draft.ts';

const NETWORK_LABELS: Record<Network['mode'], string> = { on: 'On', off: 'Off', domains: 'Listed domains' };

interface Props<Spec> {
  scope: string;
  value: Spec;
  onChange(value: DesktopSpec): void;
}

export function DesktopPicker({ scope, value, onChange }: Props<DesktopSpec>) {
  const group = useId();
  // What a choice has no place for waits here, so that coming back finds it as it was.
  const [last, setLast] = useDraft<{ name: string; network: Network }>(`private-desktop:${scope}`);
  const current = value.type === 'private' ? value : undefined;
  const name = current?.name ?? last?.name ?? DEFAULT_DESKTOP_NAME;
  const base = {
    type: 'private',
    network: current?.network ?? last?.network ?? { mode: 'on' },
    sandbox: current?.sandbox ?? true,
  } as const;
  function choose(spec: DesktopSpec): void {
    setLast({ name, network: base.network });
    onChange(spec);
  }
  return (
    <div className="stack">
      <Labelled label="Desktop">
        <div className="choice-cards" role="radiogroup" aria-label="Desktop">
          <ChoiceCard
            name={group}
            title={`Private desktop “${name}”`}
            detail="Leaves your mouse free. Keeps its windows and logins."
            checked={current?.name !== undefined}
            onChoose={() => choose({ ...base, name })}
          />
          <ChoiceCard
            name={group}
            title="Throwaway desktop"
            detail="Private too. Starts clean and is wiped afterwards."
            checked={current !== undefined && current.name === undefined}
            onChoose={() => choose(base)}
          />
          <ChoiceCard
            name={group}
            title="Existing display"
            detail="Your own screen, or another X display."
            checked={!current}
            onChoose={() => choose({ type: 'display', display: '' })}
          />
        </div>
      </Labelled>
      {value.type === 'private' ? (
        <PrivateOptions scope={scope} value={value} onChange={onChange} />
      ) : (
        <DisplayPicker scope={scope} value={value} onChange={onChange} />
      )}
    </div>
  );
}

function PrivateOptions({ scope, value, onChange }: Props<PrivateDesktopSpec>) {
  const { network } = value;
  const face = (
    <>
      More <Icon name="down" />
    </>
  );
  return (
    <>
      {value.name !== undefined && (
        <NamedDesktop scope={scope} name={value.name} onChange={(name) => onChange({ ...value, name })} />
      )}
      <Labelled label="Network">
        <div className="row">
          <Segmented
            label="Network"
            choices={NETWORK_LABELS}
            value={network.mode}
            disabled={!value.sandbox && network.mode === 'on'}
            onChange={(mode) =>
              onChange({ ...value, network: mode === 'domains' ? { mode, domains: [] } : { mode } })
            }
          />
          <Popover label="More desktop options" className="button quiet small" face={face}>
            {() => <MoreOptions scope={scope} value={value} onChange={onChange} />}
          </Popover>
        </div>
        {network.mode === 'on' && value.sandbox && network.local && (
          <p className="hint">Also reaches {network.local.join(', ')}</p>
        )}
        {network.mode === 'domains' && (
          <textarea
            className="input"
            aria-label="Allowed domains"
            placeholder="example.com, wikipedia.org"
            spellCheck={false}
            value={network.domains.join('\n')}
            onChange={({ target }) =>
              onChange({ ...value, network: { mode: 'domains', domains: target.value.split('\n') } })
            }
          />
        )}
      </Labelled>
      <SandboxNotes value={value} onChange={onChange} />
    </>
  );
}

function MoreOptions({ scope, value, onChange }: Props<PrivateDesktopSpec>) {
  return (
    <div className="stack">
      {value.network.mode === 'on' && value.sandbox && (
        <Field
          label="Ports of this computer that it may reach"
          scope={scope}
          eager
          value={value.network.local?.join(', ') ?? ''}
          parse={(text) => (readLocalPorts(text) ? text : undefined)}
          rule="List ports such as 8080 or localhost:3000."
          placeholder="None"
          onChange={(text) => {
            const local = readLocalPorts(text);
            onChange({ ...value, network: local?.length ? { mode: 'on', local } : { mode: 'on' } });
          }}
        />
      )}
      <label className="check">
        <input
          type="checkbox"
          checked={!value.sandbox}
          onChange={({ target }) => onChange({ ...value, sandbox: !target.checked })}
        />
        <span>
          Run without the sandbox{' '}
          <span className="hint">Only for where it cannot start, as in a container.</span>
        </span>
      </label>
    </div>
  );
}
