import type { ReactNode } from 'react';
import { FieldFrame } from './field.tsx';

interface Props<Value extends string> {
  label: string;
  /** The words for each value, in the order shown. */
  choices: Record<Value, string>;
  value: NoInfer<Value>;
  hint?: ReactNode;
  onChange(value: Value): void;
}

export function Select<Value extends string>({ label, choices, value, hint, onChange }: Props<Value>) {
  return (
    <FieldFrame label={label} hint={hint}>
      {(names) => (
        <select
          {...names}
          className="input"
          value={value}
          onChange={({ target }) => onChange(target.value as Value)}
        >
          {(Object.keys(choices) as Value[]).map((choice) => (
            <option key={choice} value={choice}>
              {choices[choice]}
            </option>
          ))}
        </select>
      )}
    </FieldFrame>
  );
}
