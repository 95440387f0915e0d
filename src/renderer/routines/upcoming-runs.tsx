import type { ScheduleState, ShownSchedule } from '../../shared/schedules.ts';
import { counted } from '../../shared/text.ts';
import { TaskButton } from '../widgets/task-button.tsx';
import { openRoutines } from './places.ts';
import { useSchedules } from './use-schedules.ts';
import { momentWords, standingSkip } from './when-words.ts';

const SHOWN = 3;

/** The soonest runs, any schedule that needs the person, and any that was to run once and did not. */
export function useUpcoming(): { state: ScheduleState; upcoming: ShownSchedule[] } {
  const state = useSchedules();
  const { schedules } = state;
  const soonest = schedules.filter(({ active }) => active).slice(0, SHOWN);
  const needsPerson = (each: ShownSchedule) =>
    each.active ? each.fault || each.held.length > 0 : !each.paused && standingSkip(each);
  return { state, upcoming: schedules.filter((each) => soonest.includes(each) || needsPerson(each)) };
}

export function UpcomingRun({ schedule, state }: { schedule: ShownSchedule; state: ScheduleState }) {
  const { id, title, fault, work, active, held, next } = schedule;
  const skipped = standingSkip(schedule) !== undefined;
  const kind = fault ? 'Cannot run' : skipped ? 'Skipped' : 'routine' in work ? 'Routine' : 'Task';
  const untimed =
    held.length > 0 ? `${counted(held.length, 'file')} to look at` : active ? 'when a file lands' : 'not run';
  const moment = next === null ? untimed : `${skipped ? 'next: ' : ''}${momentWords(next, state)}`;
  return (
    <li className="sidebar-item">
      <TaskButton
        id={id}
        title={title}
        detail={`${kind} · ${moment}`}
        tone={fault || skipped || held.length > 0 ? 'attention' : 'plain'}
        onClick={() => openRoutines({ page: 'list', focus: id })}
      />
    </li>
  );
}
