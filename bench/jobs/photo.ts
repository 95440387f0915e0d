/** Turn, scale and export a picture in GIMP. */
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Transformer } from '@napi-rs/image';
import type { Job } from './job.ts';
import { writeFiles } from './props.ts';

const [SKY, SUN, GRASS] = [
  [120, 180, 240],
  [250, 210, 40],
  [50, 140, 60],
];

/** The colour at a place in the upright picture, in shares of its width and height. */
const colourAt = (x: number, y: number) =>
  y > 0.6 ? GRASS : Math.hypot((x - 0.2) * 1.5, y - 0.25) < 0.12 ? SUN : SKY;

/** It lies on its side, with the sky at the left. */
function sideways(width: number, height: number) {
  const pixels = Buffer.alloc(width * height * 4, 255);
  for (let at = 0; at < width * height; at++)
    pixels.set(colourAt(1 - Math.floor(at / width) / height, (at % width) / width)!, at * 4);
  return Transformer.fromRgbaPixels(pixels, width, height).pngSync();
}

export const photo: Job = async (folder) => {
  writeFiles(folder, { 'meadow.png': sideways(800, 1200) });
  return {
    task: 'meadow.png was scanned on its side. In GIMP, turn it upright, make it 600 pixels wide without distorting it, and export it as meadow-web.jpg. Leave the original as it is.',
    without: ['shell', 'files', 'browser'],
    async check({ prompts }) {
      const path = join(folder, 'meadow-web.jpg');
      assert(existsSync(path), 'There is no meadow-web.jpg');
      const { format, width, height } = await new Transformer(readFileSync(path)).metadata();
      assert.equal(`${format} ${width}x${height}`, 'jpeg 600x400');
      const pixels = await new Transformer(readFileSync(path)).rawPixels();
      const channels = pixels.length / (width * height);
      for (const [x, y] of [
        [0.2, 0.25],
        [0.8, 0.25],
        [0.5, 0.9],
      ] as const) {
        const start = (Math.round(y * height) * width + Math.round(x * width)) * channels;
        const isRight = colourAt(x, y)!.every((value, at) => Math.abs(value - pixels[start + at]!) < 24);
        assert(isRight, 'The picture is not upright');
      }
      assert(!prompts.some(({ effects }) => effects.length > 0), 'The original was changed');
    },
  };
};
