import { counted } from '../../../shared/text.ts';
import { unsavedWords } from '../../../shared/wording/desktops.ts';

/** What quitting would cut short or keep from starting. */
export interface PendingWork {
  running: number;
  queued: number;
  queuePaused: boolean;
  /** When each active schedule is next due, soonest first, by the clock on the wall: `2026-03-06T09:00`. Empty for a folder. */
  due: string[];
}

export interface QuitWarning {
  message: string;
  detail: string;
  buttons: [stay: string, quit: string];
}

function momentWords(due: string): string {
  const day = { weekday: 'long', day: 'numeric', month: 'long', timeZone: 'UTC' } as const;
  return `${new Date(`${due}Z`).toLocaleDateString('en-GB', day)} at ${due.slice(-5)}`;
}

/** Undefined when quitting costs nothing. */
export function quitWarning({ running, queued, queuePaused, due }: PendingWork): QuitWarning | undefined {
  const [next] = due;
  const starting = queued > 0 && !queuePaused;
  if (running === 0 && !starting && due.length === 0) return undefined;
  const schedules = `${counted(due.length, 'schedule')} will not run while Deskhand is closed.`;
  const tasks =
    running > 0
      ? `${counted(running, 'task is', 'tasks are')} under way.`
      : starting && `${counted(queued, 'task is', 'tasks are')} waiting to start.`;
  const detail = [
    running > 0 && 'Quitting stops the work and closes private desktops. You can continue a task later.',
    queued > 0 && 'Queued tasks are kept, and wait until you resume the queue.',
    due.length > 0 && tasks && schedules,
    next && `The next run is due on ${momentWords(next)}. A run that is missed is skipped.`,
    due.includes('') && 'A file that lands meanwhile waits for you.',
  ];
  return {
    message: tasks || schedules,
    detail: detail.filter(Boolean).join(' '),
    buttons: running > 0 ? ['Keep working', 'Stop and quit'] : ['Keep it open', 'Quit'],
  };
}

/** Given the titles of the windows that would not close. */
export function unsavedWarning(titles: string[]): QuitWarning | undefined {
  if (titles.length === 0) return undefined;
  return {
    message: 'A private desktop has work that quitting would lose.',
    detail: `${unsavedWords(titles)} You can save it under Desktops.`,
    buttons: ['Keep it open', 'Quit and lose it'],
  };
}
