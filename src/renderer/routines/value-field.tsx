import { useRef } from 'react';
import { type RoutineValue, takesFiles } from '../../shared/routines/routines.ts';
import { shorten } from '../../shared/text.ts';
import { AttachedFiles, pathsOf } from '../task-form/task-files.tsx';
import { FieldFrame } from '../widgets/field.tsx';

interface Props {
  value: RoutineValue;
  label?: string;
  text: string;
  onChange(text: string): void;
}

/** Where one of a routine's values is given for a run. */
export function ValueField({ value, label = value.name, text, onChange }: Props) {
  const { name, about, example, choices = [] } = value;
  const chooser = useRef<HTMLInputElement>(null);
  const required = value.default === undefined;
  const hint = [
    about?.replace(/\.?$/, '.'),
    required && 'Required.',
    required && example && `In the recording it was “${shorten(example, 60)}”.`,
  ];
  // A single line would drop the line breaks.
  const Box = (value.default ?? example)?.includes('\n') ? 'textarea' : 'input';
  const typed = {
    className: 'input routine-value',
    'aria-required': required,
    value: text,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  return (
    <FieldFrame label={label} hint={hint.filter(Boolean).join(' ')}>
      {(names) => {
        if (takesFiles(value)) {
          return (
            <div className="row routine-files">
              <button
                {...names}
                type="button"
                className="button routine-value"
                onClick={() => chooser.current?.click()}
              >
                {value.kind === 'files' ? 'Choose files…' : 'Choose a file…'}
              </button>
              {text && (
                <ul className="row" aria-label={`Chosen for ${name}`}>
                  <AttachedFiles
                    files={text.split('\n')}
                    onChange={({ files }) => onChange(files.join('\n'))}
                  />
                </ul>
              )}
              <input
                ref={chooser}
                type="file"
                hidden
                multiple={value.kind === 'files'}
                onChange={({ target }) => {
                  const kept = value.kind === 'files' && text ? text.split('\n') : [];
                  if (target.files?.length)
                    onChange([...new Set([...kept, ...pathsOf(target.files)])].join('\n'));
                  target.value = '';
                }}
              />
            </div>
          );
        }
        if (choices.length === 0) return <Box {...names} {...typed} dir="auto" spellCheck={false} />;
        return (
          <select {...names} {...typed}>
            {!choices.includes(text) && <option value={text}>{text || 'Choose…'}</option>}
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        );
      }}
    </FieldFrame>
  );
}
