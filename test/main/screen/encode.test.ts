import { Transformer } from '@napi-rs/image';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encode } from '../../../src/main/screen/capture/encode.ts';

/** How much of the large pixel `index` lies under the small pixel `small`. */
const overlap = (index: number, small: number, factor: number) =>
  Math.max(0, Math.min(index + 1, (small + 1) * factor) - Math.max(index, small * factor));

test.each([1.5, 2, 3, 8])(
  'shrinking by %d averages each colour over the area under a pixel',
  async (factor) => {
    const size = { width: 4, height: 2 };
    const area = { x: 7, y: 9, width: size.width * factor, height: size.height * factor };
    const length = area.width * area.height * 4;
    const colours = fc.array(fc.oneof(fc.constant(255), fc.nat(255)), {
      minLength: length,
      maxLength: length,
    });
    const check = async (values: number[]) => {
      const rgba = Uint8Array.from(values, (value, index) => (index % 4 === 3 ? 255 : value));
      const wanted = Array.from({ length: size.width * size.height * 4 }, (_, index) => {
        const [x, y] = [(index >> 2) % size.width, Math.floor(index / 4 / size.width)];
        let sum = 0;
        for (let at = 0; at < length / 4; at++) {
          const share = overlap(at % area.width, x, factor) * overlap(Math.floor(at / area.width), y, factor);
          sum += share * rgba[at * 4 + (index % 4)]!;
        }
        return Math.floor(sum / factor ** 2);
      });
      const { bytes } = await encode({ area, pixels: new Uint32Array(rgba.buffer) }, size);
      expect([...(await new Transformer(bytes).rawPixels())]).toEqual(wanted);
    };
    await fc.assert(fc.asyncProperty(colours, check), { seed: 3, numRuns: 10 });
  },
);
