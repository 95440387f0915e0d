import type { ScheduleState, ShownSchedule } from '../../shared/schedules.ts';
import { TaskButton } from '../widgets/task-button.tsx';
import { openRoutines } from './places.ts';
import { useSchedules } from './use-schedules.ts';
import { momentWords, standingSkip } from './when-words.ts';

const SHOWN = 3;

/** The soonest runs, and any schedule that was to run once and did not. */
export function useUpcoming(): { state: ScheduleState; upcoming: ShownSchedule[] } {
  const state = useSchedules();
  const { schedules } = state;
  const missed = schedules.filter((each) => each.next === null && !each.paused && standingSkip(each));
  return { state, upcoming: [...schedules.filter(({ next }) => next !== null).slice(0, SHOWN), ...missed] };
}

export function UpcomingRun({ schedule, state }: { schedule: ShownSchedule; state: ScheduleState }) {
  const { id, title, fault, work, next } = schedule;
  const skipped = standingSkip(schedule) !== undefined;
  const kind = fault ? 'Cannot run' : skipped ? 'Skipped' : 'routine' in work ? 'Routine' : 'Task';
  const moment = next === null ? 'not run' : `${skipped ? 'next: ' : ''}${momentWords(next, state)}`;
  return (
    <li className="sidebar-item">
      <TaskButton
        id={id}
        title={title}
        detail={`${kind} · ${moment}`}
        tone={fault || skipped ? 'attention' : 'plain'}
        onClick={() => openRoutines({ page: 'list', focus: id })}
      />
    </li>
  );
}
