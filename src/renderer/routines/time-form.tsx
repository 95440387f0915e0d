import { useEffect, useRef, useState } from 'react';
import type { ShownSchedule } from '../../shared/schedules.ts';
import { api } from '../bridge.ts';
import { announce } from '../stores/messages.ts';
import { Form } from '../widgets/form.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { SubmitRow } from '../widgets/submit-row.tsx';
import { useWork } from '../widgets/use-work.ts';
import { finishWhen, NewTimeFields } from './when-fields.tsx';

export function TimeForm({ schedule, close }: { schedule: ShownSchedule; close(): void }) {
  const [when, setWhen] = useState(schedule.when);
  const { busy, problem, run } = useWork();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>('[type="time"]')?.focus(), []);

  async function save(): Promise<void> {
    await api.reschedule({ id: schedule.id, when: finishWhen(when) });
    close();
    announce('The time is changed.');
  }

  return (
    <Form
      ref={form}
      className="stack schedule-log schedule-form"
      aria-label="Change the time"
      onSubmit={() => run(save)}
    >
      <NewTimeFields value={when} onChange={setWhen} />
      <ProblemNote problem={problem} />
      <SubmitRow verb="Save the time" busy={busy} cancel={close} />
    </Form>
  );
}
