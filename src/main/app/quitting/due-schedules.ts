import { Schedule } from '../../../shared/schedules.ts';
import type { Store } from '../../store/store.ts';

/** The date and time of each active schedule's next run, soonest first. */
export async function dueSchedules(store: Store): Promise<string[]> {
  const schedules = await store.documents('schedules', Schedule).list();
  return schedules.flatMap(({ paused, due, when }) => (paused || !due ? [] : `${due}T${when.time}`)).sort();
}
