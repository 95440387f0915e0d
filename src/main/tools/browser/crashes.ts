import type { Message } from './pipe.ts';

/** Playwright gives up for good on a tab in which a page or a frame has crashed, though a reload mends it. So it is not told. */
export function hideCrashes() {
  const sessions = new Set<unknown>();
  return {
    takes({ method, params = {}, sessionId }: Message): boolean {
      // A second session with a tab, as `Browser.session` opens, is announced inside another.
      if (
        method === 'Target.attachedToTarget' &&
        Object(params.targetInfo).type === (sessionId ? 'iframe' : 'page')
      )
        sessions.add(params.sessionId);
      if (method === 'Target.detachedFromTarget') sessions.delete(params.sessionId);
      return method === 'Inspector.targetCrashed' && sessions.has(sessionId);
    },
  };
}
