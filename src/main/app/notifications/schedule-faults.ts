import { Notification } from 'electron';
import type { ScheduleState, ShownSchedule } from '../../../shared/schedules.ts';
import { counted } from '../../../shared/text.ts';
import type { PanelContext } from '../context.ts';
import { assetPath, showRoute } from '../window.ts';
import { inert } from './messages.ts';

function troubleOf({ active, fault, held }: ShownSchedule): [heading: string, body: string] | undefined {
  if (active && fault) return ['A schedule cannot run', fault];
  return held.length > 0
    ? ['Files wait for you', `${counted(held.length, 'file')} landed meanwhile.`]
    : undefined;
}

/** Gives a listener that tells the person, once, of a schedule that needs them before its next run. */
export function notifyOfSchedules({ window }: PanelContext): (state: ScheduleState) => void {
  const standing = new Map<string, Notification>();
  return ({ schedules }) => {
    const troubled = schedules.filter(troubleOf);
    for (const [id, notification] of standing) {
      if (troubled.some((schedule) => schedule.id === id)) continue;
      notification.close();
      standing.delete(id);
    }
    for (const schedule of troubled.filter(({ id }) => !standing.has(id))) {
      const [heading, body = ''] = troubleOf(schedule) ?? [];
      const words = { title: `${heading}: ${inert(schedule.title, 60)}`, body: inert(body, 200) };
      const notification = new Notification({ ...words, icon: assetPath('icon.png') });
      notification.on('click', () => showRoute(window, { view: 'routines' }));
      standing.set(schedule.id, notification);
      if (!window.isDestroyed() && !window.isFocused()) notification.show();
    }
  };
}
