import { basename } from 'node:path';
import { app, type BrowserWindow } from 'electron';
import { messageOf } from '../../shared/problem.ts';
import { shorten } from '../../shared/text.ts';
import { errorFactsIn } from './fault-log/error-facts.ts';
import type { FaultLog } from './fault-log/fault-log.ts';
import type { Feed } from './feed.ts';
import { publisher } from './gateway.ts';
import { whenLoaded } from './window.ts';

/** Electron's own answer to a stray error is a box that blocks the process, and Stop with it. */
export function catchStrayErrors(log: FaultLog, window: BrowserWindow): void {
  function report(error: unknown): void {
    log.error('Unexpected error', error);
    const problem = {
      cause: `Deskhand met an unexpected error: ${shorten(messageOf(error), 300)}`,
      fix: 'If something has stopped working, start Deskhand again. Help › Copy diagnostics gives what a report needs.',
    };
    void whenLoaded(window).then(() => publisher(window)('fault', problem));
  }
  process.on('uncaughtException', report);
  process.on('unhandledRejection', report);
  // The terminal that started the panel may be closed before it.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
}

export function logWindowFaults(log: FaultLog, { webContents }: BrowserWindow): void {
  webContents.on('console-message', ({ level, message, sourceId, lineNumber }) => {
    const place = sourceId.endsWith('.js') ? ` at ${basename(sourceId)}:${lineNumber}` : '';
    if (level === 'error') log.note(`Error in the page${place}${errorFactsIn(message)}`);
  });
  webContents.on('unresponsive', () => log.note('The page stopped responding'));
  webContents.on('render-process-gone', (_event, { reason, exitCode }) =>
    log.note(`The page’s process ended: ${reason}, code ${exitCode}`),
  );
  app.on('child-process-gone', (_event, { type, reason, exitCode }) =>
    log.note(`The ${type} process ended: ${reason}, code ${exitCode}`),
  );
}

export function logTaskFaults(log: FaultLog, feed: Feed): void {
  feed.listen(({ events }) => {
    for (const event of events) {
      const session = `Session ${event.session}`;
      if (event.type === 'session_interrupted') log.note(`${session} was interrupted`);
      if (event.type === 'retry_scheduled')
        log.note(`${session} retries a request${errorFactsIn(event.cause)}`);
      if (event.type === 'session_ended' && event.problem)
        log.note(`${session} could not go on${errorFactsIn(event.problem.cause)}`);
    }
  });
}
