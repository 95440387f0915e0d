import type { Rect, Size } from '../../../shared/geometry.ts';
import type { Picture } from '../../../shared/pictures.ts';
import { Failure } from '../../../shared/problem.ts';
import { serveThread } from '../../util/threads.ts';
import type { DisplayAddress } from '../x11/address.ts';
import { connectDisplay } from '../x11/connection.ts';
import { openCapture } from './capture.ts';
import { encode } from './encode.ts';
import { applyCapture, blankFrame } from './frame.ts';

const GREY = 0xff30_3030;

const functions = {
  /** A screen that cannot be read gives a grey picture. */
  async preview(
    address: DisplayAddress,
    area: Rect,
    size: Size,
  ): Promise<{ picture: Picture; readable: boolean }> {
    const x = await connectDisplay(address);
    const frame = blankFrame(area);
    let readable = true;
    try {
      applyCapture(frame, area, await openCapture(x, 'auto')(area));
    } catch (error) {
      if (x.gone.aborted || !(error instanceof Failure)) throw error;
      frame.pixels.fill(GREY);
      readable = false;
    } finally {
      x.close();
    }
    return { picture: await encode(frame, size), readable };
  },
};

export type PreviewThread = typeof functions;

serveThread(functions);
