import { useState } from 'react';
import { checkRoutine } from '../../shared/routines/checking.ts';
import { editStep } from '../../shared/routines/edits.ts';
import { isReading, type RoutineDraft, type RoutineStep, slotFor } from '../../shared/routines/routines.ts';
import { fieldsOf } from '../../shared/routines/texts.ts';
import { Form } from '../widgets/form.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';

const LABELS: Record<string, string> = {
  old: 'Text to replace',
  url: 'Address',
  link: 'Link’s address',
  name: 'Control’s name',
  submit: 'Form’s button',
  after: 'Line above',
  input: 'Input',
};
const labelOf = (key: string): string => LABELS[key] ?? key.charAt(0).toUpperCase() + key.slice(1);

/** Refuses an edit after which the routine could not be saved. */
export function fitting(draft: RoutineDraft): RoutineDraft {
  checkRoutine({ ...draft, name: 'Routine' });
  return draft;
}

interface Props {
  draft: RoutineDraft;
  step: RoutineStep;
  onDone(draft: RoutineDraft): void;
}

export function StepForm({ draft, step, onDone }: Props) {
  const [texts, setTexts] = useState(new Map<number, string>());
  const [optional, setOptional] = useState(step.optional ?? '');
  const { problem, run } = useWork();
  const fields = fieldsOf(step).filter(({ text, use }) => text || use === 'input');
  const isMain = ({ use }: (typeof fields)[number]) => isReading(step) || use === 'input' || use === 'choice';
  const earlier = draft.steps.slice(0, draft.steps.indexOf(step));
  const slots = [
    ...draft.values.flatMap(({ name, kind }) => (kind === 'files' ? [] : slotFor(name))),
    ...earlier.flatMap((each) => (each.type === 'read' ? slotFor(each.name, 'result') : [])),
  ];
  const box = ({ field, key, text }: (typeof fields)[number]) => (
    <label key={field} className="field">
      <span className="field-label">{labelOf(key)}</span>
      <textarea
        className="input code"
        spellCheck={false}
        value={texts.get(field) ?? text}
        onChange={({ target }) => setTexts(new Map(texts).set(field, target.value))}
      />
    </label>
  );
  return (
    <Form
      className="stack value-form"
      onSubmit={() => run(async () => onDone(fitting(editStep(draft, step.id, { texts, optional }))))}
    >
      {fields.filter(isMain).map(box)}
      {slots.length > 0 && <p className="hint prose">You can use {slots.join(', ')}.</p>}
      {!fields.every(isMain) && (
        <details>
          <summary className="muted">What must be there</summary>
          <div className="stack">
            <p className="hint">{'{{any}}'} matches any text.</p>
            {fields.filter((field) => !isMain(field)).map(box)}
          </div>
        </details>
      )}
      <label className="field">
        <span className="field-label">Only if needed, for</span>
        <input
          className="input"
          dir="auto"
          maxLength={200}
          placeholder="signing in"
          value={optional}
          onChange={({ target }) => setOptional(target.value)}
        />
        <span className="hint">
          Steps in a row with the same words here are skipped when the first one’s target is not there.
        </span>
      </label>
      <ProblemNote problem={problem} />
      <div className="row">
        <button type="submit" className="button primary">
          Change the step
        </button>
      </div>
    </Form>
  );
}
