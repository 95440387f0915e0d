import { Notification } from 'electron';
import type { PanelContext } from '../context.ts';
import { assetPath, showRoute } from '../window.ts';
import { type News, newsOf, outdatesNews } from './news.ts';

/** Each notification holds its icon, and a long queue may end with nobody there to dismiss them. */
const MOST_FOR_ENDED = 20;

export interface Notifier {
  /** The session that the page shows, if any. */
  setShown(session: string | null): void;
}

/**
 * Tells the person when one of the panel's tasks ends or waits; a command's are followed at its terminal.
 * A notification only leads to the session: an answer needs the card and its picture.
 */
export function startNotifier({ core: { runner }, feed, window, log, quitting }: PanelContext): Notifier {
  const standing = new Map<string, Notification>();
  // An ended session has left the runner by the time that the feed brings its last event.
  const own = new Set(runner.all().map(({ run }) => run.log.session));
  let shown: string | null = null;

  const inSight = (session: string | null): session is string =>
    session !== null && session === shown && window.isFocused() && !window.isMinimized();

  function withdraw(session: string): void {
    standing.get(session)?.close();
    standing.delete(session);
  }

  function notify(session: string, news: News): void {
    const notification = new Notification({ ...news, icon: assetPath('icon.png') });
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

  function withdrawSeen(): void {
    if (inSight(shown)) withdraw(shown);
  }

  runner.onStart(({ run }) => own.add(run.log.session));
  feed.listen(({ events, summaries }) => {
    if (window.isDestroyed()) return;
    for (const { id, title } of summaries.filter((summary) => own.has(summary.id))) {
      let latest: News | undefined;
      for (const event of events.filter(({ session }) => session === id)) {
        const news = newsOf(event, title);
        if (event.type === 'session_ended' && !runner.get(id)) own.delete(id);
        if (!news && !outdatesNews(event)) continue;
        withdraw(id);
        latest = news;
      }
      if (latest && !inSight(id)) notify(id, latest);
    }
  });
  window.on('focus', withdrawSeen);
  quitting.addEventListener('abort', () => [...standing.keys()].forEach(withdraw));

  return {
    setShown(session) {
      shown = session;
      withdrawSeen();
    },
  };
}
