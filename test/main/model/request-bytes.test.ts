import fc from 'fast-check';
import { expect, test } from 'vitest';
import { base64Source, requestBytes } from '../../../src/main/model/request-bytes.ts';

test('a request has the bytes of its JSON, whatever lies between its pictures', () => {
  const picture = fc
    .uint8Array()
    .map((bytes) => ({ type: 'image', source: base64Source('image/png', bytes) }));
  const lookalike = fc
    .string({ unit: 'binary' })
    .map((text) => ({ type: 'image', source: { type: 'base64', data: `"${text}` } }));
  const content = fc.array(fc.oneof(picture, lookalike, fc.jsonValue({ stringUnit: 'binary' })));
  fc.assert(
    fc.property(content, (blocks) => {
      expect(requestBytes({ blocks }).toString()).toBe(JSON.stringify({ blocks }));
    }),
    { seed: 1 },
  );
});
