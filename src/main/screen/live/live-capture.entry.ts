import { serveThread } from '../../util/threads.ts';
import { type LiveCapture, type LiveCaptureOptions, openLiveCapture, type Shot } from './live-capture.ts';

let capture: LiveCapture | undefined;

const functions = {
  async open(options: LiveCaptureOptions): Promise<void> {
    capture = await openLiveCapture(options);
  },
  next(): Promise<Shot> {
    if (!capture) throw new Error('no display is being captured');
    return capture.next();
  },
  nudge: () => capture?.nudge(),
};

export type LiveCaptureThread = typeof functions;

serveThread(functions);
