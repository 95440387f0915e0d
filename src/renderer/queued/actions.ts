import { titleOf } from '../../shared/sessions/summary.ts';
import type { QueuedTask } from '../../shared/tasks/tasks.ts';
import { shorten } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { useActivity } from '../stores/activity.ts';
import { announce, attempt, offerUndo } from '../stores/messages.ts';
import { go, openTask, useNavigation } from '../stores/navigation.ts';
import { getEdit, setEdit, whileHeld } from './edits.ts';

export function queuedTitle({ id, text, followUp }: QueuedTask): string {
  return (followUp && useActivity.getState().sessions[id]?.title) || titleOf(text) || 'Continue a session';
}

export async function moveTask({ id }: QueuedTask, index: number): Promise<void> {
  const { length } = useActivity.getState().queue.tasks;
  if (index < 0 || index >= length) return;
  if (await attempt(api.moveTask({ id, index }))) announce(`Moved to place ${index + 1} of ${length}`);
}

export async function cancelTask(task: QueuedTask): Promise<void> {
  const { id, followUp } = task;
  if (!(await attempt(api.cancelTask({ id })))) return;
  const edit = getEdit(id);
  setEdit(id, undefined);
  const { route } = useNavigation.getState();
  const shown = route.view === 'task' && route.id === id;
  if (shown && !followUp) go({ view: 'new' });

  async function restore(): Promise<void> {
    if (!(await attempt(api.restoreTask({ id })))) return;
    if (shown) openTask(id);
    if (edit) setEdit(id, edit);
  }
  offerUndo(`Cancelled “${shorten(queuedTitle(task), 60)}”.`, () =>
    edit ? whileHeld(id, restore) : restore(),
  );
}

export function pauseQueue(paused: boolean): void {
  void attempt(api.pauseQueue({ paused }));
}
