import { isLanding, Schedule } from '../../../shared/schedules.ts';
import type { Store } from '../../store/store.ts';

/** The date and time of each active schedule's next run, soonest first. One that waits for a file has none. */
export async function dueSchedules(store: Store): Promise<string[]> {
  const schedules = await store.documents('schedules', Schedule).list();
  const active = schedules.filter(({ paused }) => !paused);
  const times = active.flatMap(({ due, when }) => (!due || isLanding(when) ? [] : `${due}T${when.time}`));
  return [...times.sort(), ...active.flatMap(({ when }) => (isLanding(when) ? '' : []))];
}
