import { type BrowserWindow, ipcMain } from 'electron';
import type { Handlers } from '../../shared/ipc/call.ts';
import { CALL_CHANNEL, topicChannel } from '../../shared/ipc/channels.ts';
import { type CallName, calls, type Reply, type Topics } from '../../shared/ipc/contract.ts';
import { Failure, parseOrFail, problemOf } from '../../shared/problem.ts';
import type { FaultLog } from './manners/fault-log.ts';
import { isPanelPage } from './window.ts';

export type Publish = <Topic extends keyof Topics>(topic: Topic, payload: Topics[Topic]) => void;

/** The only door between the page and the main process. Calls wait until the handlers are ready. */
export function openGateway(
  window: BrowserWindow,
  handlers: Promise<Handlers<typeof calls>>,
  log: FaultLog,
): void {
  ipcMain.handle(CALL_CHANNEL, async (event, name: unknown, input: unknown): Promise<Reply<unknown>> => {
    try {
      const frame = event.senderFrame;
      if (!frame || frame !== window.webContents.mainFrame || !isPanelPage(frame.url)) {
        throw new Failure('That call did not come from Deskhand’s own page.');
      }
      if (typeof name !== 'string' || !Object.hasOwn(calls, name))
        throw new Failure('There is no such call.');
      const checked = parseOrFail<unknown>(calls[name as CallName].input, input, 'That');
      const handler = (await handlers)[name as CallName] as (input: unknown) => unknown;
      return { ok: true, value: await handler(checked) };
    } catch (error) {
      if (!(error instanceof Failure)) log.error('A call from the page', error);
      return { ok: false, problem: problemOf(error) };
    }
  });
}

export function publisher(window: BrowserWindow): Publish {
  return (topic, payload) => {
    if (!window.isDestroyed()) window.webContents.send(topicChannel(topic), payload);
  };
}
