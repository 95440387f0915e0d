import { randomUUID } from 'node:crypto';

const ours = new WeakSet<object>();

/** The source of an image block. Only these are trusted to be base64: the model's input may have any shape. */
export function base64Source(mediaType: string, bytes: Uint8Array) {
  const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('base64');
  const source = { type: 'base64', media_type: mediaType, data };
  ours.add(source);
  return source;
}

/**
 * A request as JSON. Nearly all of it is pictures in base64, which need neither escaping nor encoding, and so are
 * copied in as they are. That takes a tenth of the time.
 */
export function requestBytes(body: object): Buffer {
  const mark = randomUUID();
  const pictures: string[] = [];
  const json = JSON.stringify(body, (_key, value) => {
    if (value?.type !== 'image' || !ours.has(value.source)) return value;
    pictures.push(value.source.data);
    return { ...value, source: { ...value.source, data: mark } };
  });
  const texts = json.split(mark);
  const length = pictures.reduce((sum, data) => sum + data.length - mark.length, Buffer.byteLength(json));
  const bytes = Buffer.allocUnsafe(length);
  let at = 0;
  for (const [index, text] of texts.entries()) {
    at += bytes.write(text, at);
    at += bytes.write(pictures[index] ?? '', at, 'latin1');
  }
  return bytes;
}
