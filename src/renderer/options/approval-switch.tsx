import './approval-switch.css';
import { GatedKind } from '../../shared/actions/actions.ts';
import type { ApprovalMode, ApprovalSettings, KindPolicy } from '../../shared/tasks/tasks.ts';
import { counted } from '../../shared/text.ts';
import { KIND_LABELS } from '../../shared/wording/labels.ts';
import { Icon } from '../widgets/icon.tsx';
import { Popover } from '../widgets/popover.tsx';
import { Segmented } from '../widgets/segmented.tsx';

export const MODE_LABELS: Record<ApprovalMode, string> = {
  every: 'Every action',
  risky: 'Risky actions',
  never: 'Never',
};

export const MODE_HINTS: Record<ApprovalMode, string> = {
  every: 'Claude waits for you before each click, key press, command and edit.',
  risky:
    'Claude waits for you when an action looks like sending, paying, deleting or installing, or cannot be read.',
  never:
    'Claude acts without asking, even to send, pay or delete. It asks only to type a secret where it would show.',
};

const POLICY_LABELS: Record<KindPolicy, string> = {
  follow: 'Follow the switch',
  ask: 'Always ask',
  block: 'Block',
};

interface Props {
  value: ApprovalSettings;
  disabled?: boolean;
  onChange(value: ApprovalSettings): void;
}

export function ApprovalSwitch({ value, disabled, onChange }: Props) {
  const exceptions = Object.values(value.kinds).filter((policy) => policy !== 'follow').length;
  const face = (
    <>
      {exceptions > 0 ? counted(exceptions, 'exception') : 'By kind'}
      <Icon name="down" />
    </>
  );
  return (
    <div className="approval-switch">
      <Segmented
        label="Ask before"
        choices={MODE_LABELS}
        value={value.mode}
        disabled={disabled}
        onChange={(mode) => onChange({ ...value, mode })}
      />
      <Popover
        label={`By kind of action${exceptions > 0 ? `: ${counted(exceptions, 'exception')}` : ''}`}
        className="button quiet small"
        face={face}
        disabled={disabled}
      >
        {() => (
          <div className="approval-kinds">
            {GatedKind.options.map((kind) => (
              <div key={kind} className="approval-kind">
                {KIND_LABELS[kind]}
                <Segmented
                  label={KIND_LABELS[kind]}
                  choices={POLICY_LABELS}
                  value={value.kinds[kind] ?? 'follow'}
                  onChange={(policy) => {
                    const { [kind]: _, ...others } = value.kinds;
                    onChange({
                      ...value,
                      kinds: policy === 'follow' ? others : { ...others, [kind]: policy },
                    });
                  }}
                />
              </div>
            ))}
            <p className="hint">Looking and waiting never ask.</p>
          </div>
        )}
      </Popover>
    </div>
  );
}
