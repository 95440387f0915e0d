import { useEffect, useRef, useState } from 'react';
import { isLanding, type ShownSchedule } from '../../shared/schedules.ts';
import { api } from '../bridge.ts';
import { announce } from '../stores/messages.ts';
import { Form } from '../widgets/form.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { SubmitRow } from '../widgets/submit-row.tsx';
import { useWork } from '../widgets/use-work.ts';
import { finishWhen, NewTimeFields } from './when-fields.tsx';

interface Props {
  schedule: ShownSchedule;
  fileValues: string[];
  close(): void;
}

export function TimeForm({ schedule, fileValues, close }: Props) {
  const [when, setWhen] = useState(schedule.when);
  const { busy, problem, run } = useWork();
  const what = isLanding(when) ? 'folder' : 'time';
  const form = useRef<HTMLFormElement>(null);
  useEffect(
    () => form.current?.querySelector<HTMLElement>('[type="time"], .when-fields .button')?.focus(),
    [],
  );

  async function save(): Promise<void> {
    await api.reschedule({ id: schedule.id, when: finishWhen(when) });
    close();
    announce(`The ${what} is changed.`);
  }

  return (
    <Form
      ref={form}
      className="stack schedule-log schedule-form"
      aria-label={`Change the ${what}`}
      onSubmit={() => run(save)}
    >
      <NewTimeFields value={when} onChange={setWhen} fileValues={fileValues} />
      <ProblemNote problem={problem} />
      <SubmitRow verb={`Save the ${what}`} busy={busy} cancel={close} />
    </Form>
  );
}
