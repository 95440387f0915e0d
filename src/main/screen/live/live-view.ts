import { entryUrl } from '../../util/entry.ts';
import { startThread } from '../../util/threads.ts';
import { inTurn } from '../../util/waiting.ts';
import { InputRelay, type RelayedInput } from './input-relay.ts';
import type { LiveCaptureThread } from './live-capture.entry.ts';
import type { LiveCaptureOptions, Shot } from './live-capture.ts';

/** One monitor, captured in a thread of its own, and a way for the person to use it. */
export interface LiveView {
  /** Waits for a change. Gives null once the view is closed. */
  next(): Promise<Shot | null>;
  nudge(): void;
  /** Gives false when the view takes no input: before its first shot, and where Deskhand's own window is. */
  send(input: RelayedInput): Promise<boolean>;
  /** Releases what the person holds, once their input has arrived. */
  letGo(): Promise<void>;
  /** Also drops input that is still on its way. */
  interrupt(): Promise<void>;
  close(): Promise<void>;
}

export async function openLiveView(options: LiveCaptureOptions): Promise<LiveView> {
  const thread = startThread<LiveCaptureThread>(entryUrl(import.meta.url, 'live-capture'));
  const relay = await thread.remote
    .open(options)
    .then(() => InputRelay.open(options.address))
    .catch(async (error: unknown) => {
      await thread.close();
      throw error;
    });
  const oneAtATime = inTurn();
  let last: Pick<Shot, 'area' | 'own'> | undefined;
  let closing: Promise<unknown> | undefined;

  return {
    async next() {
      try {
        const shot = await oneAtATime(() => thread.remote.next());
        last = { area: shot.area, own: shot.own };
        return shot;
      } catch (error) {
        if (closing) return null;
        throw error;
      }
    },
    nudge: () => void thread.remote.nudge().catch(() => {}),
    async send(input) {
      if (!last || last.own || closing) return false;
      await relay.send(input, last.area);
      return true;
    },
    letGo: () => relay.letGo(),
    interrupt: () => relay.interrupt(),
    async close() {
      closing ??= Promise.all([relay.close(), thread.close()]);
      await closing;
    },
  };
}
