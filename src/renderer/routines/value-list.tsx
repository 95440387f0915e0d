import { useId, useState } from 'react';
import { changeValue, removeValue, setOutput } from '../../shared/routines/edits.ts';
import { placesOfSlot } from '../../shared/routines/places.ts';
import { type RoutineDraft, type RoutineValue, slotFor, takesFiles } from '../../shared/routines/routines.ts';
import { readable, valueWords } from '../../shared/routines/step-words.ts';
import { Form } from '../widgets/form.tsx';
import { Popover } from '../widgets/popover.tsx';
import { parkFocus } from './focus.ts';
import { PlaceWords, placeKey } from './value-form.tsx';

interface Props {
  draft: RoutineDraft;
  /** `make` may throw a Failure, which the editor shows. */
  onEdit(make: () => RoutineDraft, spoken: string): void;
}

function RemoveButton({ label, onRemove }: { label: string; onRemove(): void }) {
  return (
    <button
      type="button"
      className="button small quiet"
      aria-label={label}
      onClick={({ detail }) => {
        if (detail > 1) return;
        parkFocus();
        onRemove();
      }}
    >
      Remove
    </button>
  );
}

export function ValueList({ draft, onEdit }: Props) {
  if (draft.values.length === 0) return null;
  return (
    <section aria-label="Values">
      <h2 className="eyebrow">Values</h2>
      <ul className="library-list">
        {draft.values.map((value) => (
          <li key={value.name} className="library-row">
            <div className="library-words">
              <p className="prose">
                <strong>‹{value.name}›</strong> <span className="muted">{valueWords(value)}</span>
              </p>
              {value.about && <p className="hint">{readable(value.about)}</p>}
            </div>
            <div className="row library-actions">
              {value.kind !== 'files' && (
                <Popover label={`Change ${value.name}`} className="button small quiet" face="Change">
                  {(close) => (
                    <ValueChanges
                      draft={draft}
                      value={value}
                      onEdit={(make, spoken) => {
                        close();
                        onEdit(make, spoken);
                      }}
                    />
                  )}
                </Popover>
              )}
              <RemoveButton
                label={`Remove the value ${value.name}`}
                onRemove={() => onEdit(() => removeValue(draft, value.name), 'The recorded text is back.')}
              />
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}

function ValueChanges({ draft, value, onEdit }: Props & { value: RoutineValue }) {
  const { name, kind } = value;
  const [required, setRequired] = useState(value.default === undefined);
  const [usual, setUsual] = useState(value.default ?? value.example ?? '');
  const [choices, setChoices] = useState(value.choices?.join('\n') ?? '');
  const id = useId();
  const changed = (): RoutineDraft =>
    changeValue(draft, {
      ...value,
      example: value.example ?? value.default,
      default: required ? undefined : usual,
      choices: choices.trim() ? choices.split('\n').flatMap((line) => line.trim() || []) : undefined,
    });
  return (
    <Form className="stack value-form" onSubmit={() => onEdit(changed, 'The value is changed.')}>
      <ul className="routine-places" aria-label="Where it is used">
        {placesOfSlot(draft.steps, slotFor(name)).map((place, index) => (
          <li key={placeKey(place)} className="row">
            <span id={`${id}-${index}`} className="grow">
              <PlaceWords draft={draft} place={place} text={slotFor(name)} />
            </span>
            <button
              type="button"
              className="button small quiet"
              aria-describedby={`${id}-${index}`}
              onClick={() =>
                onEdit(() => removeValue(draft, name, place), 'The recorded text is back there.')
              }
            >
              Not here
            </button>
          </li>
        ))}
      </ul>
      {kind === 'choice' && (
        <label className="field">
          <span className="field-label">
            Choices <span className="hint">One to a line. With none, any text is taken.</span>
          </span>
          <textarea className="input" value={choices} onChange={({ target }) => setChoices(target.value)} />
        </label>
      )}
      {!takesFiles(value) && (
        <>
          <label className="check">
            <input
              type="checkbox"
              checked={required}
              onChange={({ target }) => setRequired(target.checked)}
            />
            <span>Required</span>
          </label>
          {!required && (
            <label className="field">
              <span className="field-label">Default</span>
              <textarea
                className="input"
                dir="auto"
                value={usual}
                onChange={({ target }) => setUsual(target.value)}
              />
            </label>
          )}
          <div className="row">
            <button type="submit" className="button primary">
              Change the value
            </button>
          </div>
        </>
      )}
    </Form>
  );
}

export function OutputList({ draft, onEdit }: Props) {
  if (!draft.outputs?.length) return null;
  return (
    <section aria-label="Outputs">
      <h2 className="eyebrow">Outputs</h2>
      <ul className="library-list">
        {draft.outputs.map(({ name, text }) => (
          <li key={name} className="library-row">
            <p className="library-words prose">
              <span>
                <strong>{name}</strong> <span className="muted">{readable(text)}</span>
              </span>
            </p>
            <div className="row library-actions">
              <RemoveButton
                label={`Remove the output ${name}`}
                onRemove={() => onEdit(() => setOutput(draft, name), 'The output is removed.')}
              />
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
