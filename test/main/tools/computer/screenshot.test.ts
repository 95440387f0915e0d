import { randomFillSync } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { modelInfo } from '../../../../src/main/model/models.ts';
import { encode, MOST_PICTURE_BYTES } from '../../../../src/main/screen/capture/encode.ts';
import { blankFrame } from '../../../../src/main/screen/capture/frame.ts';
import { screenshotSize } from '../../../../src/main/tools/computer/screenshot.ts';

const model = modelInfo('claude-haiku-4-5');

test.each([
  [1024, 768, 1024, 768],
  [1280, 800, 1280, 800],
  [2560, 1440, 1280, 720],
  [1080, 1920, 720, 1280],
])('%ix%i is sent as %ix%i', (width, height, ...sent) => {
  expect(Object.values(screenshotSize({ width, height }, model))).toEqual(sent);
});

test('every shape fits the model', () => {
  const side = fc.integer({ min: 1, max: 16_000 });
  const property = fc.property(side, side, (w, h) => {
    const { width, height } = screenshotSize({ width: w, height: h }, model);
    expect(Math.max(width, height)).toBeLessThanOrEqual(model.images.longEdge);
    expect(Math.ceil(width / 28) * Math.ceil(height / 28)).toBeLessThanOrEqual(model.images.tokens);
  });
  fc.assert(property, { seed: 7 });
});

test('a plain screen is a PNG, and a noisy one a JPEG of bounded size', async () => {
  const frame = blankFrame({ x: 0, y: 0, width: 1280, height: 800 });
  const size = { width: 1280, height: 800 };
  expect((await encode(frame, size)).mediaType).toBe('image/png');
  frame.pixels = randomFillSync(frame.pixels).map((pixel) => pixel | 0xff00_0000);
  const noisy = await encode(frame, size);
  expect(noisy.mediaType).toBe('image/jpeg');
  expect(noisy.bytes.length).toBeLessThanOrEqual(MOST_PICTURE_BYTES);
});
