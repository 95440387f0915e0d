import './field.css';
import { type ReactNode, useId } from 'react';

interface Props<Value extends string> {
  label: string;
  /** The words for each value, in the order shown. */
  choices: Record<Value, string>;
  value: NoInfer<Value>;
  hint?: ReactNode;
  onChange(value: Value): void;
}

export function Select<Value extends string>({ label, choices, value, hint, onChange }: Props<Value>) {
  const id = useId();
  return (
    <div className="field">
      <label className="field-label" htmlFor={id}>
        {label}
      </label>
      <select
        id={id}
        className="input"
        aria-describedby={`${id}-hint`}
        value={value}
        onChange={({ target }) => onChange(target.value as Value)}
      >
        {(Object.keys(choices) as Value[]).map((choice) => (
          <option key={choice} value={choice}>
            {choices[choice]}
          </option>
        ))}
      </select>
      <p id={`${id}-hint`} className="hint">
        {hint}
      </p>
    </div>
  );
}
