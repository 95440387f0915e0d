import { useId } from 'react';
import { Effort, TaskDefaults } from '../../shared/tasks.ts';
import { useSetup } from '../stores/setup.ts';
import { Field } from '../widgets/field.tsx';
import { numberIn, textIn } from '../widgets/parse.ts';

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

export function useModelName(id: string): string {
  return useSetup(({ info }) => info.models.find((model) => model.id === id)?.name ?? id);
}

export function ModelFields({ scope, value, eager, onChange }: Props) {
  const models = useSetup(({ info }) => info.models);
  const known = models.find(({ id }) => id === value.model);
  const effortId = useId();
  return (
    <div className="field-grid">
      <Field
        label="Model"
        scope={scope}
        eager={eager}
        value={value.model}
        parse={textIn(TaskDefaults.shape.model)}
        rule="Choose a model, or type its id."
        suggestions={models.map(({ id, name }) => ({ value: id, label: name }))}
        hint={
          known
            ? `${known.name}: $${known.inputPrice} in, $${known.outputPrice} out for a million tokens.`
            : 'Its price is unknown, so the cost limit cannot apply.'
        }
        onChange={(model) => onChange({ model })}
      />
      <div className="field">
        <label className="field-label" htmlFor={effortId}>
          Effort
        </label>
        <select
          id={effortId}
          className="input"
          value={value.effort}
          onChange={({ target }) => onChange({ effort: Effort.parse(target.value) })}
        >
          {Effort.options.map((effort) => (
            <option key={effort} value={effort}>
              {EFFORT_LABELS[effort]}
            </option>
          ))}
        </select>
        <p className="hint">More effort is more careful, slower and dearer.</p>
      </div>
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
