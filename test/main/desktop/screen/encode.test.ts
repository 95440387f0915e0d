import { Transformer } from '@napi-rs/image';
import { expect, test } from 'vitest';
import { encode } from '../../../../src/main/desktop/screen/encode.ts';

test('shrinking by a whole factor averages each colour over each square', async () => {
  const rows = [
    [255, 0, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255],
    [0, 100, 0, 0, 100, 40, 255, 255, 255, 255, 255, 255],
  ];
  const rgba = Uint8Array.from(
    rows.flat().flatMap((value, index) => (index % 3 === 2 ? [value, 255] : [value])),
  );
  const frame = { area: { x: 7, y: 9, width: 4, height: 2 }, pixels: new Uint32Array(rgba.buffer) };
  const { bytes } = await encode(frame, { width: 2, height: 1 });
  expect([...(await new Transformer(bytes).rawPixels())]).toEqual([127, 50, 10, 255, 255, 255, 255, 255]);
});
