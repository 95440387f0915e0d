import { useState } from 'react';
import { addReading, setOutput } from '../../shared/routines/edits.ts';
import { type RoutineDraft, slotFor } from '../../shared/routines/routines.ts';
import { stepWords } from '../../shared/routines/step-words.ts';
import { shorten } from '../../shared/text.ts';
import { Form } from '../widgets/form.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { Select } from '../widgets/select.tsx';
import { useWork } from '../widgets/use-work.ts';
import { fitting } from './step-form.tsx';
import { valueName } from './value-form.tsx';

const SOURCES = {
  page: 'The page’s text',
  address: 'The page’s address',
  output: 'That step’s output',
  download: 'A new file’s name',
};

interface Props {
  type: 'read' | 'check';
  draft: RoutineDraft;
  onDone(draft: RoutineDraft): void;
}

/** Adds a step that takes a result, or one that checks the outcome. */
export function ReadingForm({ type, draft, onDone }: Props) {
  const { steps } = draft;
  const [number, setNumber] = useState(`${steps.length}`);
  const [source, setSource] = useState<keyof typeof SOURCES>();
  const [texts, setTexts] = useState({ name: '', before: '', after: '' });
  const [given, setGiven] = useState(true);
  const { problem, run } = useWork();
  const step = steps[Number(number) - 1];
  const from = source ?? (step?.type === 'command' ? 'output' : 'page');

  async function add(): Promise<void> {
    const { id = '' } = step ?? {};
    const where = { id: type, from, ...(from === 'output' && { of: id }) };
    if (type === 'check')
      return onDone(fitting(addReading(draft, id, { type, ...where, pattern: texts.before || ' ' })));
    const name = valueName(texts.name);
    const slot = slotFor(name, 'result');
    const next = addReading(draft, id, { type, name, ...where, pattern: texts.before + slot + texts.after });
    onDone(fitting(given ? setOutput(next, name, slot) : next));
  }
  const line = (key: keyof typeof texts, label: string, placeholder: string) => (
    <label className="field">
      <span className="field-label">{label}</span>
      <input
        className="input"
        dir="auto"
        spellCheck={false}
        placeholder={placeholder}
        value={texts[key]}
        onChange={({ target }) => setTexts({ ...texts, [key]: target.value })}
      />
    </label>
  );
  const choices = steps.map((each, index) => [
    index + 1,
    `${index + 1}. ${shorten(stepWords(each).title, 50)}`,
  ]);
  return (
    <Form className="stack value-form" onSubmit={() => run(add)}>
      <Select label="After step" choices={Object.fromEntries(choices)} value={number} onChange={setNumber} />
      <Select<keyof typeof SOURCES> label="Look in" choices={SOURCES} value={from} onChange={setSource} />
      {type === 'check' ? (
        line('before', 'Text that must be there', 'Your claim was filed')
      ) : (
        <>
          {line('name', 'Name of the result', 'code')}
          {line('before', 'Text before it', 'Approval code:')}
          {line('after', 'Text after it', 'Empty for the rest of the line')}
          <label className="check">
            <input type="checkbox" checked={given} onChange={({ target }) => setGiven(target.checked)} />
            <span>Give it back as an output</span>
          </label>
        </>
      )}
      <ProblemNote problem={problem} />
      <div className="row">
        <button type="submit" className="button primary">
          Add the step
        </button>
      </div>
    </Form>
  );
}
