import { useState } from 'react';
import { Failure } from '../../shared/problem.ts';
import { nameableTexts, nameValue } from '../../shared/routines/edits.ts';
import type { RoutineDraft, RoutineStep } from '../../shared/routines/routines.ts';
import { Form } from '../widgets/form.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';

/** People write names with spaces, which a value's name cannot hold. */
export function valueName(typed: string): string {
  if (!typed.trim()) throw new Failure('The value has no name.', 'Give it one, such as “month”.');
  return typed.trim().replace(/\s+/g, '-');
}

/** All of a command is never meant, and nor is a folder's slot or the Enter that ends typed text. */
function likelyText(step: RoutineStep): string {
  if (step.type === 'command') return '';
  const [text = ''] = nameableTexts(step);
  return text.replace(/^.*\}\}\/?/s, '').trim();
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
  const { problem, run } = useWork();
  return (
    <Form
      className="stack value-form"
      onSubmit={() =>
        run(async () => {
          if (!text) throw new Failure('No text is given.', 'Enter the part of this step that changes.');
          onDone(nameValue(draft, { text, name: valueName(name), required }));
        })
      }
    >
      <label className="field">
        <span className="field-label">The part that changes</span>
        <textarea
          className="input code"
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
      <label className="field">
        <span className="field-label">Name of the value</span>
        <input className="input" dir="auto" value={name} onChange={({ target }) => setName(target.value)} />
      </label>
      <label className="check">
        <input type="checkbox" checked={required} onChange={({ target }) => setRequired(target.checked)} />
        <span>
          Required <span className="hint">Otherwise the text above is its default.</span>
        </span>
      </label>
      <ProblemNote problem={problem} />
      <div className="row">
        <button type="submit" className="button primary">
          Use it in every step
        </button>
      </div>
    </Form>
  );
}
