import { useState } from 'react';
import type { RoutineCard } from '../../shared/routines/approvals.ts';
import { isLanding, type Replay, type ShownSchedule, type When } from '../../shared/schedules.ts';
import { counted, shorten, showInvisible } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { announce, attempt } from '../stores/messages.ts';
import { useCall } from '../stores/queries.ts';
import { RoutineApproval } from './approval/routine-card.tsx';
import { parkFocus } from './focus.ts';

/** Says so when a schedule's runs would wait for the person, and offers the routine's card. */
export function ScheduleApproval({ when, work }: { when: When; work: Replay }) {
  const question = { ...work, vary: isLanding(when) ? [when.value] : [] };
  const { value: asks } = useCall('routineWouldAsk', question);
  const [card, setCard] = useState<RoutineCard | null>(null);
  function close(): void {
    parkFocus();
    setCard(null);
  }
  if (card) {
    const approved = (): void => {
      close();
      announce('Approved.');
    };
    return (
      <div className="schedule-log">
        <RoutineApproval card={card} onApproved={approved} onCancel={close} />
      </div>
    );
  }
  if (!asks) return null;
  return (
    <p className="row hint toned schedule-log" data-tone="attention">
      Each run will wait for your approval.
      <button
        type="button"
        className="button small"
        onClick={() => attempt(api.getRoutineCard(question).then(setCard))}
      >
        Approve beforehand…
      </button>
    </p>
  );
}

export function HeldFiles({ schedule: { id, held } }: { schedule: ShownSchedule }) {
  if (held.length === 0) return null;
  const them = held.length > 1 ? 'them' : 'it';
  const settle = (run: boolean, label: string) => (
    <button
      type="button"
      className="button small"
      onClick={() => {
        parkFocus();
        void attempt(api.settleHeldFiles({ id, run }));
      }}
    >
      {label}
    </button>
  );
  return (
    <p className="row hint toned schedule-log" data-tone="attention">
      <span>
        {counted(held.length, 'file')} landed while it was not watching:{' '}
        <bdi>{showInvisible(shorten(held.join(', '), 300))}</bdi>
      </span>
      {settle(true, `Run ${them}`)}
      {settle(false, `Leave ${them} out`)}
    </p>
  );
}
