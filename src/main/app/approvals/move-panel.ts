import type { ShownEvent } from '../../../shared/sessions/events.ts';
import { isOwnDisplay } from '../../screen/displays.ts';
import type { PanelContext } from '../context.ts';
import type { PanelPlace } from './panel-place.ts';
import type { ShownCard } from './shown-card.ts';

/** A task that works on the panel's own display. */
interface TaskOnDisplay {
  /** The person has had reason to use the panel since it last moved. */
  due: boolean;
  /** The window that had the focus when the task began to wait. */
  focus?: Promise<number | undefined>;
}

const INVOLVES_PANEL: ShownEvent['type'][] = [
  'approval_requested',
  'question_asked',
  'paused',
  'person_said',
];

function wantsAttention(event: ShownEvent): boolean {
  if (event.type === 'question_asked') return !event.takeover;
  // After input or a takeover the person is at work in other windows.
  if (event.type === 'paused') return !['input', 'takeover', 'person'].includes(event.reason);
  return event.type === 'approval_requested' || event.type === 'session_ended';
}

/**
 * Lets the panel and a task share a display. After Start, an answer, Resume or a message, the panel steps aside
 * just before the task next looks or acts, and it comes back when the task needs the person or ends.
 */
export function movePanelForTasks(
  { core: { runner }, feed, window, publish, log }: PanelContext,
  place: PanelPlace,
  card: ShownCard,
): void {
  const tasks = new Map<string, TaskOnDisplay>();
  const note = (error: unknown): undefined => void log.error('Moving the panel', error);

  runner.onStart(({ run, desktop }) => {
    const { controls } = run;
    if (desktop?.spec.type !== 'display' || !isOwnDisplay(desktop.spec.display)) return;
    const task: TaskOnDisplay = { due: true };
    tasks.set(run.log.session, task);
    desktop.screen.beforeUse(async (signal) => {
      // During a pause the panel is the person's, and what lies under it cannot be seen.
      if (await controls.gate()) task.due = true;
      if (!task.due || controls.waiting) return;
      await place.stepAside(desktop.screen.area, await task.focus, signal).catch((error) => {
        signal.throwIfAborted();
        note(error);
      });
      task.due = false;
      task.focus = undefined;
    });
  });

  feed.listen(({ events }) => {
    for (const event of events) {
      const { session, type } = event;
      const task = tasks.get(session);
      if (!task || window.isDestroyed()) continue;
      if (INVOLVES_PANEL.includes(type)) task.due = true;
      if (type === 'approval_requested') task.focus = place.otherFocus().catch(note);
      if (type === 'session_ended' && !runner.get(session)) tasks.delete(session);
      if (!wantsAttention(event)) continue;
      const needsCard = type !== 'session_ended' && !window.isFocused() && !card.reported();
      if (needsCard) publish('navigate', { view: 'task', id: session });
      place.comeBack().catch(note);
    }
  });
}
