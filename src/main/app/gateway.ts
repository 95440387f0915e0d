import { type BrowserWindow, ipcMain } from 'electron';
import { CALL_CHANNEL, topicChannel } from '../../shared/ipc/channels.ts';
import type { Reply, Topics } from '../../shared/ipc/contract.ts';
import { Failure, problemOf } from '../../shared/problem.ts';
import type { FaultLog } from './fault-log/fault-log.ts';
import { isPanelPage } from './window.ts';

export type Publish = <Topic extends keyof Topics>(topic: Topic, payload: Topics[Topic]) => void;

/** Checks a call's name and input, and carries it out. */
export type Answer = (name: unknown, input: unknown) => unknown;

/** The only door between the page and the main process. Calls wait until they can be answered. */
export function openGateway(window: BrowserWindow, answer: Promise<Answer>, log: FaultLog): void {
  ipcMain.handle(CALL_CHANNEL, async (event, name: unknown, input: unknown): Promise<Reply<unknown>> => {
    try {
      const frame = event.senderFrame;
      if (!frame || frame !== window.webContents.mainFrame || !isPanelPage(frame.url)) {
        throw new Failure('That call did not come from Deskhand’s own page.');
      }
      return { ok: true, value: await (await answer)(name, input) };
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
