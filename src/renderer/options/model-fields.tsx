import { useState } from 'react';
import { type Effort, TaskDefaults } from '../../shared/tasks/tasks.ts';
import { useProvider, useSetup } from '../stores/setup.ts';
import { Field } from '../widgets/field.tsx';
import { numberIn, textIn } from '../widgets/parse.ts';
import { Select } from '../widgets/select.tsx';

export const EFFORT_LABELS: Record<Effort, string> = {
  low: 'Low',
  medium: 'Medium',
  high: 'High',
  xhigh: 'Extra high',
  max: 'Maximum',
};

export const LIMITS = {
  maxSteps: {
    label: 'Step limit',
    parse: numberIn(TaskDefaults.shape.maxSteps),
    rule: 'Enter a whole number from 1 to 1,000,000.',
  },
  maxCost: {
    label: 'Cost limit in US dollars',
    parse: numberIn(TaskDefaults.shape.maxCost),
    rule: 'Enter an amount above 0, up to 100,000.',
  },
};

type Values = Pick<TaskDefaults, 'model' | 'effort' | 'maxSteps' | 'maxCost'>;

interface Props {
  scope: string;
  value: Values;
  eager?: boolean;
  onChange(change: Partial<Values>): void;
}

/** The model that would run a task of this model's now. */
export function useModelName(id: string): string {
  const name = useSetup(({ info }) => info.models.find((model) => model.id === id)?.name);
  const local = useSetup(({ settings }) => settings.local.model);
  return (useProvider() === 'local' && name && local) || name || id;
}

const OTHER_MODEL = '';

export function ModelFields({ scope, value, eager, onChange }: Props) {
  const models = useSetup(({ info }) => info.models);
  const known = models.find(({ id }) => id === value.model);
  const [typing, setTyping] = useState(false);
  const other = typing || !known;
  const isLocal = useProvider() === 'local';
  return (
    <div className="field-grid">
      {!isLocal && (
        <div className="stack">
          <Select
            label="Model"
            choices={Object.fromEntries([
              ...models.map(({ id, name }) => [id, name] as const),
              [OTHER_MODEL, 'Another model…'] as const,
            ])}
            value={other ? OTHER_MODEL : value.model}
            hint={!other && `$${known.inputPrice} in and $${known.outputPrice} out for a million tokens.`}
            onChange={(model) => {
              setTyping(model === OTHER_MODEL);
              if (model !== OTHER_MODEL) onChange({ model });
            }}
          />
          {other && (
            <Field
              label="Model id"
              scope={scope}
              eager={eager}
              value={value.model}
              parse={textIn(TaskDefaults.shape.model)}
              rule="Type the model’s id."
              hint="With no known price, it is counted at the dearest listed one."
              onChange={(model) => onChange({ model })}
            />
          )}
        </div>
      )}
      {!isLocal && (
        <Select
          label="Effort"
          choices={EFFORT_LABELS}
          value={value.effort}
          hint="More effort is more careful, slower and dearer."
          onChange={(effort) => onChange({ effort })}
        />
      )}
      {(['maxSteps', 'maxCost'] as const).map((limit) => (
        <Field
          key={limit}
          {...LIMITS[limit]}
          scope={scope}
          eager={eager}
          value={value[limit]}
          hint="The task pauses here, and you can raise it."
          onChange={(amount) => onChange({ [limit]: amount })}
        />
      ))}
    </div>
  );
}
