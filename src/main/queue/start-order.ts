import type { DesktopSpec } from '../../shared/tasks/desktops.ts';
import type { Task } from '../../shared/tasks/tasks.ts';
import { counted } from '../../shared/text.ts';
import { desktopLabel } from '../../shared/wording/labels.ts';
import { desktopKey } from '../desktop/private/private-desktops.ts';

export interface Situation {
  /** The tasks that are starting or running. */
  active: readonly Pick<Task, 'id' | 'options'>[];
  parallel: number;
  /** The tasks that the person is editing. They keep their turn. */
  editing: ReadonlySet<string>;
  /** Why a task may not start, whatever else is running. */
  heldBack(task: Task): string | undefined;
}

/** Equal for two tasks that cannot run at once. */
function placeOf(spec: DesktopSpec, session: string): string {
  if (spec.type === 'display') return spec.display.replace(/^unix:/, ':').replace(/\.\d+$/, '');
  return desktopKey(spec, session);
}

export function busyText(spec: DesktopSpec): string {
  return `${desktopLabel(spec.type === 'display' ? { ...spec, monitor: undefined } : { ...spec, sandbox: true })} is busy`;
}

/**
 * For each task, in order, what it waits for, or undefined if it can start now. A task never overtakes an
 * earlier one for the same desktop, unless that one is held back.
 */
export function schedule(
  tasks: readonly Task[],
  { active, parallel, editing, heldBack }: Situation,
): (string | undefined)[] {
  const taken = new Set(active.map(({ id, options }) => placeOf(options.desktop, id)));
  const reserved = new Set<string>();
  let free = parallel - active.length;
  return tasks.map((task) => {
    const key = placeOf(task.options.desktop, task.id);
    if (editing.has(task.id)) {
      reserved.add(key);
      return 'Waiting for your edit';
    }
    const held = heldBack(task);
    if (held) return held;
    if (reserved.has(key)) return 'Behind a task that you are editing';
    if (taken.has(key)) return busyText(task.options.desktop);
    if (free <= 0) return `Only ${counted(parallel, 'task')} may run at once`;
    taken.add(key);
    free -= 1;
    return undefined;
  });
}
