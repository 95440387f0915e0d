import type { ComponentProps } from 'react';
import { FieldFrame } from '../widgets/field.tsx';

interface Props extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  hint?: string;
  onChange(text: string): void;
}

/** One line of a form that is sent as a whole. Unlike a Field it keeps no draft. */
export function Entry({ label, hint, onChange, ...input }: Props) {
  return (
    <FieldFrame label={label} hint={hint}>
      {(names) => (
        <input
          {...names}
          className="input"
          dir="auto"
          autoComplete="off"
          spellCheck={false}
          onChange={({ target }) => onChange(target.value)}
          {...input}
        />
      )}
    </FieldFrame>
  );
}
