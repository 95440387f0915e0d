import { Notification } from 'electron';
import { agentOf } from '../../../shared/tasks/tasks.ts';
import type { PanelContext } from '../context.ts';
import { assetPath, showRoute } from '../window.ts';
import { type Message, messageFor, outdatesMessage } from './messages.ts';
import { panelShows, tasksOnOwnDisplay } from './shared-display.ts';

/** Each notification holds its icon, and a long queue may end with nobody there to dismiss them. */
const MOST_FOR_ENDED = 20;
/** Time for the panel to come back after a task on its display, or for the next such task to start. */
const LULL_MS = 1500;

export interface Notifier {
  /** The session that the page shows, if any. */
  setShown(session: string | null): void;
}

/**
 * Tells the person when one of the panel's tasks, or an MCP client's, ends or waits; a command's are followed at its terminal.
 * A notification only leads to the session: an answer needs the card and its picture.
 *
 * On a display where a task works, a notification would cover its target or the Pause button, and be in the
 * pictures that Claude sees. So a message is held until that task ends, or waits with the panel out of sight.
 */
export function startNotifier({ core: { runner }, feed, window, log, quitting }: PanelContext): Notifier {
  const standing = new Map<string, Notification>();
  const held = new Map<string, Message>();
  /** The live tasks on the panel's own display, in any process. */
  let tasks = tasksOnOwnDisplay(feed.live());
  let lull: NodeJS.Timeout | undefined;
  // An ended session has left the runner by the time that the feed brings its last event.
  const own = new Set(runner.all().map(({ run }) => run.log.session));
  let shown: string | null = null;

  const inSight = (session: string | null): session is string =>
    session !== null && session === shown && window.isFocused() && !window.isMinimized();
  const busyHere = (): boolean => tasks.some(({ status }) => status === 'running');

  function withdraw(session: string): void {
    standing.get(session)?.close();
    standing.delete(session);
    held.delete(session);
  }

  function notify(session: string, message: Message): void {
    const notification = new Notification({ ...message, icon: assetPath('icon.png') });
    notification.on('click', () => {
      withdraw(session);
      showRoute(window, { view: 'task', id: session });
    });
    notification.on('failed', () => log.note('A notification could not be shown'));
    standing.set(session, notification);
    notification.show();
    const ended = [...standing.keys()].filter((id) => !runner.get(id));
    for (const id of ended.slice(0, -MOST_FOR_ENDED)) withdraw(id);
  }

  function release(): void {
    const due = [...held];
    held.clear();
    for (const [session, message] of due) notify(session, message);
  }

  async function endLull(): Promise<void> {
    lull = undefined;
    const inTheWay = held.size > 0 && tasks.length > 0 && (await panelShows());
    if (!inTheWay && !busyHere() && !quitting.aborted) release();
  }

  function showOrHold(): void {
    const before = tasks;
    tasks = tasksOnOwnDisplay(feed.live());
    if (busyHere()) {
      [...standing.keys()].forEach(withdraw);
      clearTimeout(lull);
      lull = undefined;
    } else if (before.length + tasks.length > 0) {
      lull ??= setTimeout(endLull, LULL_MS);
    } else if (!lull) {
      release();
    }
  }

  function withdrawSeen(): void {
    if (inSight(shown)) withdraw(shown);
  }

  runner.onStart(({ run }) => own.add(run.log.session));
  feed.listen(({ events, summaries }) => {
    if (window.isDestroyed()) return;
    for (const { id, title, options } of summaries.filter(
      (summary) => own.has(summary.id) || summary.options.client,
    )) {
      let latest: Message | undefined;
      for (const event of events.filter(({ session }) => session === id)) {
        // A table tells of its end once, and not for each row.
        const silent = event.type === 'session_ended' && options.routine?.row !== undefined;
        const message = silent ? undefined : messageFor(event, title, agentOf(options));
        if (event.type === 'session_ended' && !runner.get(id)) own.delete(id);
        if (!message && !outdatesMessage(event)) continue;
        withdraw(id);
        latest = message;
      }
      if (latest && !inSight(id)) held.set(id, latest);
    }
    showOrHold();
  });
  window.on('focus', withdrawSeen).on('blur', showOrHold).on('minimize', showOrHold);
  quitting.addEventListener('abort', () => [...standing.keys()].forEach(withdraw));

  return {
    setShown(session) {
      shown = session;
      withdrawSeen();
    },
  };
}
