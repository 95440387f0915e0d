import { useState } from 'react';
import { Failure } from '../../shared/problem.ts';
import { nameableTexts, nameValue } from '../../shared/routines/edits.ts';
import { isAmbiguous, type Place, placesOf } from '../../shared/routines/places.ts';
import type { RoutineDraft, RoutineStep } from '../../shared/routines/routines.ts';
import { readable } from '../../shared/routines/step-words.ts';
import { shorten } from '../../shared/text.ts';
import { Form } from '../widgets/form.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';

/** People write names with spaces, which a value's name cannot hold. */
export function valueName(typed: string): string {
  if (!typed.trim()) throw new Failure('It has no name.', 'Give it one, such as “month”.');
  return typed.trim().replace(/\s+/g, '-');
}

/** All of a command is never meant, and nor is a folder's slot or the Enter that ends typed text. */
function likelyText(step: RoutineStep): string {
  if (step.type === 'command') return '';
  const [text = ''] = nameableTexts(step);
  return text.replace(/^.*\}\}\/?/s, '').trim();
}

export const placeKey = ({ step, field, at }: Place): string => `${step}:${field}:${at}`;

export function PlaceWords({ draft, place, text }: { draft: RoutineDraft; place: Place; text: string }) {
  return (
    <span className="routine-place">
      <span className="hint">Step {draft.steps.findIndex(({ id }) => id === place.step) + 1}</span>{' '}
      <code>
        {readable(place.before)}
        <mark>{shorten(readable(text), 60)}</mark>
        {readable(place.after)}
      </code>
    </span>
  );
}

interface Props {
  draft: RoutineDraft;
  step: RoutineStep;
  onDone(draft: RoutineDraft): void;
}

export function ValueForm({ draft, step, onDone }: Props) {
  const [text, setText] = useState(() => likelyText(step));
  const [name, setName] = useState('');
  const [required, setRequired] = useState(false);
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const { problem, run } = useWork();
  const all = placesOf(draft.steps, text);
  const unsure = isAmbiguous(draft.steps, text, all);
  const isTicked = (place: Place): boolean => ticks[placeKey(place)] ?? !unsure;
  return (
    <Form
      className="stack value-form"
      onSubmit={() =>
        run(async () => {
          if (!text) throw new Failure('No text is given.', 'Enter the part of this step that changes.');
          onDone(nameValue(draft, { text, name: valueName(name), required, places: all.filter(isTicked) }));
        })
      }
    >
      <label className="field">
        <span className="field-label">The part that changes</span>
        <textarea
          className="input code"
          spellCheck={false}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setTicks({});
          }}
        />
      </label>
      <label className="field">
        <span className="field-label">Name of the value</span>
        <input className="input" dir="auto" value={name} onChange={({ target }) => setName(target.value)} />
      </label>
      {all.length > 1 && (
        <fieldset className="routine-places">
          <legend className="field-label">Where it is this value</legend>
          {all.map((place) => (
            <label key={placeKey(place)} className="check">
              <input
                type="checkbox"
                checked={isTicked(place)}
                onChange={({ target }) => setTicks({ ...ticks, [placeKey(place)]: target.checked })}
              />
              <PlaceWords draft={draft} place={place} text={text} />
            </label>
          ))}
        </fieldset>
      )}
      <label className="check">
        <input type="checkbox" checked={required} onChange={({ target }) => setRequired(target.checked)} />
        <span>
          Required <span className="hint">Otherwise the text above is its default.</span>
        </span>
      </label>
      <ProblemNote problem={problem} />
      <div className="row">
        <button type="submit" className="button primary">
          Make the value
        </button>
      </div>
    </Form>
  );
}
