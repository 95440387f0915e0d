import './field.css';
import { type ReactNode, useEffect, useEffectEvent, useId } from 'react';
import { useDraft } from '../stores/drafts.ts';
import { isEnter } from './keys.ts';

/** A label over a control that names itself, such as a Segmented. */
export function Labelled({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className="field">
      <span className="field-label">{label}</span>
      {children}
      {hint && <p className="hint">{hint}</p>}
    </div>
  );
}

interface FrameProps {
  label: string;
  hint?: ReactNode;
  /** The hint says what is wrong. Given at all, it makes changes to the hint be read aloud. */
  refused?: boolean;
  children(names: { id: string; 'aria-describedby': string }): ReactNode;
}

/** A label and a hint round one control, which is given the attributes that tie it to them. */
export function FieldFrame({ label, hint, refused, children }: FrameProps) {
  const id = useId();
  return (
    <div className="field">
      <label className="field-label" htmlFor={id}>
        {label}
      </label>
      {children({ id, 'aria-describedby': `${id}-hint` })}
      <p
        id={`${id}-hint`}
        className="hint toned"
        data-tone={refused ? 'bad' : 'plain'}
        aria-live={refused === undefined ? undefined : 'polite'}
      >
        {hint}
      </p>
    </div>
  );
}

export interface FieldProps<Value> {
  label: string;
  /** Tells this field's unfinished text from that of a field with the same label elsewhere. */
  scope: string;
  value: Value;
  /** Gives undefined for text that is not valid. */
  parse(text: string): Value | undefined;
  /** What valid text is, as a sentence. */
  rule: string;
  hint?: ReactNode;
  placeholder?: string;
  /** Passes on each valid keystroke, where otherwise Enter or leaving the field does. */
  eager?: boolean;
  onChange?(value: Value): void;
  /** Hears each time that the person has finished with the text, changed or not. Undefined means refused. */
  onEntered?(value: Value | undefined): void;
}

export const fieldKey = (scope: string, label: string): string => `field:${scope}:${label}`;

/** A line of text that reaches `onChange` only when valid, and says so when it is not. */
export function Field<Value extends string | number>(props: FieldProps<Value>) {
  const { label, value, parse, rule, hint, onChange } = props;
  const [draft, setDraft] = useDraft<{ text: string; refused?: boolean }>(fieldKey(props.scope, label));
  const invalid = draft !== undefined && parse(draft.text) === undefined;
  const refused = invalid && draft.refused === true;

  function commit(): void {
    if (!draft) return;
    const parsed = parse(draft.text);
    setDraft(parsed === undefined ? { ...draft, refused: true } : undefined);
    if (parsed !== undefined && parsed !== value) onChange?.(parsed);
    props.onEntered?.(parsed);
  }
  // A shortcut that leaves the view takes the field away with no blur.
  const finish = useEffectEvent(() => props.eager || commit());
  useEffect(() => () => void finish(), []);

  return (
    <FieldFrame label={label} hint={refused ? rule : hint} refused={refused}>
      {(names) => (
        <input
          {...names}
          ref={(input) => input?.setCustomValidity(invalid ? rule : '')}
          className="input"
          dir="auto"
          spellCheck={false}
          value={draft?.text ?? value}
          placeholder={props.placeholder}
          aria-invalid={refused}
          onChange={({ target }) => {
            setDraft({ ...draft, text: target.value });
            const parsed = props.eager ? parse(target.value) : undefined;
            if (parsed !== undefined) onChange?.(parsed);
          }}
          onBlur={commit}
          onKeyDown={(event) => {
            if (!isEnter(event)) return;
            event.preventDefault();
            commit();
          }}
        />
      )}
    </FieldFrame>
  );
}
