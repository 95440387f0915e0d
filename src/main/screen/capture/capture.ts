import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Transformer } from '@napi-rs/image';
import type { Rect } from '../../../shared/geometry.ts';
import { Failure } from '../../../shared/problem.ts';
import { type XConnection, XError } from '../x11/connection.ts';
import { runOnDisplay } from '../x11/program.ts';
import { ALL_PLANES, Z_PIXMAP } from '../x11/protocol.ts';

export type CaptureMethod = 'auto' | 'scrot';

/** Reads part of the display, a word for each pixel, as 0x??RRGGBB. */
export type Capture = (rect: Rect) => Promise<Uint32Array>;

/**
 * The x11 package's shared memory is not used: it closes a descriptor behind Node's back, so that a worker
 * thread's end closes that number again, whoever has it by then.
 */
export function openCapture(x: XConnection, method: CaptureMethod): Capture {
  if (method === 'scrot' || !hasPlainPixels(x)) return (rect) => readWithScrot(x, rect);
  return async ({ x: left, y: top, width, height }) => {
    try {
      const { data } = await x.request('GetImage', Z_PIXMAP, x.root, left, top, width, height, ALL_PLANES);
      return words(data, width * height);
    } catch (error) {
      if (!(error instanceof XError)) throw error;
      throw new Failure(
        `The screen of display ${x.address.display} cannot be read.`,
        'If its size has just changed, try again. Under Wayland, use a private desktop.',
      );
    }
  };
}

function hasPlainPixels({ setup, screen }: XConnection): boolean {
  const visual = screen.depths[screen.root_depth]?.[screen.root_visual];
  const wordEach = setup.format[screen.root_depth]?.bits_per_pixel === 32 && setup.image_byte_order === 0;
  return wordEach && visual?.red_mask === 0xff_0000 && visual.blue_mask === 0xff;
}

function words(bytes: Buffer, count: number): Uint32Array {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Uint32Array(aligned.buffer, aligned.byteOffset, count);
}

async function readWithScrot(x: XConnection, rect: Rect): Promise<Uint32Array> {
  const folder = await mkdtemp(join(tmpdir(), 'deskhand-scrot-'));
  try {
    // scrot expands % and $ in a path, so it gets a plain name in a folder of its own.
    const args = [
      '--silent',
      '--overwrite',
      '--autoselect',
      [rect.x, rect.y, rect.width, rect.height].join(),
      'frame.png',
    ];
    await runOnDisplay(x.address, 'scrot', args, { signal: x.gone, cwd: folder });
    const raw = await new Transformer(await readFile(join(folder, 'frame.png'))).rawPixels();
    const pixels = new Uint32Array(rect.width * rect.height);
    const step = raw.length / pixels.length;
    if (step !== 3 && step !== 4) {
      throw new Failure(
        'scrot gave a picture of the wrong size.',
        'If the screen has just changed size, try again.',
      );
    }
    for (let index = 0; index < pixels.length; index++) pixels[index] = raw.readUIntBE(index * step, 3);
    return pixels;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
