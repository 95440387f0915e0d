import { useEffect, useRef, useState } from 'react';
import { Failure } from '../../shared/problem.ts';
import { type RoutineValue, type SavedRoutine, takesFiles } from '../../shared/routines/routines.ts';
import { isLanding, type ShownSchedule } from '../../shared/schedules.ts';
import { api } from '../bridge.ts';
import { announce } from '../stores/messages.ts';
import { Form } from '../widgets/form.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { SubmitRow } from '../widgets/submit-row.tsx';
import { useWork } from '../widgets/use-work.ts';
import { ValueField } from './value-field.tsx';

const ATTACHED: RoutineValue = { name: 'Attached files', kind: 'files', default: '' };

interface Props {
  schedule: ShownSchedule;
  /** Unset for a task. */
  routine: SavedRoutine | undefined;
  close(): void;
}

/** It shows the routine's values as they are now, so saving also mends a schedule whose routine has changed. */
export function ScheduleValuesForm({ schedule: { id, when, work }, routine, close }: Props) {
  const [values, setValues] = useState(new Map(Object.entries('values' in work ? work.values : {})));
  const [files, setFiles] = useState(work.options.files ?? []);
  const { busy, problem, run } = useWork();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>('.routine-value')?.focus(), []);
  const asked = (routine?.values ?? []).filter(({ name }) => !isLanding(when) || name !== when.value);

  async function save(): Promise<void> {
    const isEmpty = (value: RoutineValue) =>
      !values.get(value.name) && !(takesFiles(value) && files.length > 0);
    const missing = asked.find((value) => value.default === undefined && isEmpty(value));
    if (missing) throw new Failure(`“${missing.name}” needs a value.`, 'Fill it in.');
    const entered = [...values].filter(([name, text]) =>
      asked.some((value) => value.name === name && (text || !takesFiles(value))),
    );
    await api.setScheduleValues({ id, values: Object.fromEntries(entered), files });
    close();
    announce('The schedule is changed.');
  }

  return (
    <Form
      ref={form}
      className="stack schedule-log schedule-form"
      aria-label="Values and files"
      onSubmit={() => run(save)}
    >
      <div className="field-grid">
        {asked.map((value) => (
          <ValueField
            key={value.name}
            value={value}
            text={values.get(value.name) ?? value.default ?? ''}
            onChange={(text) => setValues(new Map(values).set(value.name, text))}
          />
        ))}
        <ValueField
          value={ATTACHED}
          text={files.join('\n')}
          onChange={(text) => setFiles(text ? text.split('\n') : [])}
        />
      </div>
      <ProblemNote problem={problem} />
      <SubmitRow verb="Save" busy={busy} cancel={close} />
    </Form>
  );
}
