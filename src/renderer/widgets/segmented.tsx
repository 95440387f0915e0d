import './segmented.css';
import { useId } from 'react';

interface Props<Value extends string> {
  label: string;
  /** The words for each value, in the order shown. */
  choices: Record<Value, string>;
  value: Value;
  disabled?: boolean;
  onChange(value: Value): void;
}

/** Real radio buttons, so that arrow keys and screen readers work as usual. */
export function Segmented<Value extends string>({ label, choices, value, disabled, onChange }: Props<Value>) {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {(Object.keys(choices) as Value[]).map((choice) => (
        <label key={choice}>
          <input
            type="radio"
            name={name}
            checked={choice === value}
            disabled={disabled}
            onChange={() => onChange(choice)}
          />
          {choices[choice]}
        </label>
      ))}
    </div>
  );
}
