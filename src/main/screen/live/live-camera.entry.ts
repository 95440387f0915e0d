import { serveThread } from '../../util/threads.ts';
import { type Camera, type CameraOptions, openCamera, type Shot } from './camera.ts';

let camera: Camera | undefined;

const functions = {
  async open(options: CameraOptions): Promise<void> {
    camera = await openCamera(options);
  },
  next(): Promise<Shot> {
    if (!camera) throw new Error('no display is being filmed');
    return camera.next();
  },
  nudge: () => camera?.nudge(),
};

export type CameraThread = typeof functions;

serveThread(functions);
