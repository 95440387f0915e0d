import { titleOf } from '../../shared/summary.ts';
import type { QueuedTask } from '../../shared/tasks.ts';
import { api } from '../bridge.ts';
import type { TaskDraft } from '../new-task/task-draft.ts';
import { useActivity } from '../stores/activity.ts';
import { setDraft } from '../stores/drafts.ts';
import { announce, attempt } from '../stores/messages.ts';
import { go, openTask, useNavigation } from '../stores/navigation.ts';

export const editKey = (id: string): string => `edit:${id}`;

export function queuedTitle({ id, text, followUp }: QueuedTask): string {
  return (followUp && useActivity.getState().sessions[id]?.title) || titleOf(text) || 'Continue a session';
}

export function startEditing({ id, text, options }: QueuedTask): void {
  setDraft(editKey(id), { text, options } satisfies TaskDraft);
  openTask(id);
}

export async function moveTask({ id }: QueuedTask, index: number): Promise<void> {
  const { length } = useActivity.getState().queue.tasks;
  if (index < 0 || index >= length) return;
  if (await attempt(api.moveTask({ id, index }))) announce(`Moved to place ${index + 1} of ${length}`);
}

export async function cancelTask(task: QueuedTask): Promise<void> {
  if (!(await attempt(api.cancelTask({ id: task.id })))) return;
  setDraft(editKey(task.id), undefined);
  announce(`Cancelled ${queuedTitle(task)}`);
  const { route } = useNavigation.getState();
  if (!task.followUp && route.view === 'task' && route.id === task.id) go({ view: 'new' });
}

export function pauseQueue(paused: boolean): void {
  void attempt(api.pauseQueue({ paused }));
}
