import type { QueuedTask } from '../../shared/tasks/tasks.ts';
import { api } from '../bridge.ts';
import { useActivity } from '../stores/activity.ts';
import { getDraft, keepLasting, onDraftChange, setDraft } from '../stores/drafts.ts';
import { attempt, showProblem } from '../stores/messages.ts';
import { openTask, useNavigation } from '../stores/navigation.ts';
import type { TaskDraft } from '../task-form/task-draft.ts';

export const editKey = (id: string): string => `edit:${id}`;

export const getEdit = (id: string) => getDraft<TaskDraft>(editKey(id));

/** Undefined closes the editor. */
export function setEdit(id: string, draft: TaskDraft | undefined): void {
  setDraft(editKey(id), draft);
  keepLasting(editKey(id), draft);
}

/** Tasks whose editor opens as soon as they are held. */
const opening = new Set<string>();
let told: { ids: string; done: Promise<boolean> } | undefined;

const queued = (): QueuedTask[] => useActivity.getState().queue.tasks;

/** Tells the queue which tasks have an editor. A page that has just loaded says so too, which frees any others. */
function tellHolds(): Promise<boolean> {
  const edited = queued().flatMap(({ id }) => (getEdit(id) ? id : []));
  const ids = [...new Set([...edited, ...opening])].sort();
  if (told?.ids !== ids.join()) told = { ids: ids.join(), done: attempt(api.holdTasks({ ids })) };
  return told.done;
}

/** Does `work` at a time when the task cannot start. */
export async function whileHeld(id: string, work: () => Promise<void> | void): Promise<void> {
  opening.add(id);
  try {
    if (await tellHolds()) await work();
  } finally {
    opening.delete(id);
    void tellHolds();
  }
}

export function startEditing({ id }: QueuedTask): Promise<void> {
  return whileHeld(id, () => {
    openTask(id);
    const task = queued().find((one) => one.id === id);
    if (task) setEdit(id, getEdit(id) ?? { text: task.text, options: task.options });
    else
      showProblem({
        cause: 'The task had already started.',
        fix: 'Pause or stop it, or change it as it runs.',
      });
  });
}

/** An editor that the person leaves stays open, and holds its task, only if something in it has changed. */
function closeIdleEditors(): void {
  const { route } = useNavigation.getState();
  for (const { id, text, options } of queued()) {
    const shown = route.view === 'task' && route.id === id;
    if (!shown && JSON.stringify(getEdit(id)) === JSON.stringify({ text, options })) setEdit(id, undefined);
  }
}

export function followEdits(): void {
  const stop = useActivity.subscribe(({ loaded }) => {
    if (!loaded) return;
    stop();
    closeIdleEditors();
    void tellHolds();
    useNavigation.subscribe(closeIdleEditors);
    onDraftChange(() => void tellHolds());
  });
}
