import Anthropic from '@anthropic-ai/sdk';
import { Transformer } from '@napi-rs/image';
import { onTestFinished } from 'vitest';
import { type ApiOptions, startApi } from './index.ts';

export const TOOLSET = { type: 'computer_toolset_20260801' };
export const user = (...content: any[]) => ({ role: 'user', content });
export const assistant = (...content: any[]) => ({ role: 'assistant', content });
export const text = (words: string, extra = {}) => ({ type: 'text', text: words, ...extra });

/** A grey picture, with a 40 px patch of #ff00aa whose corner is at `patch`. */
export function image(width: number, height: number, { patch = [0, 0], format = 'png', scale = 1 } = {}) {
  const pixels = Buffer.alloc(width * height * 4, Buffer.from([200, 200, 200, 255]));
  for (let y = patch[1]!; y < Math.min(height, patch[1]! + 40); y++) {
    const start = (y * width + patch[0]!) * 4;
    pixels.fill(Buffer.from([255, 0, 170, 255]), start, start + Math.min(40, width) * 4);
  }
  const source = Transformer.fromRgbaPixels(pixels, width, height);
  if (scale !== 1) source.resize(width * scale, height * scale);
  const bytes = format === 'png' ? source.pngSync() : source.jpegSync(60);
  return {
    type: 'image',
    source: { type: 'base64', media_type: `image/${format}`, data: bytes.toString('base64') },
  };
}

/** The user message that answers every call of a reply. */
export function answers(reply: any, content: any = 'OK') {
  const asked = reply.content.filter((block: any) => block.type === 'tool_use');
  return user(
    ...asked.map(({ id, toolset_name }: any) => ({
      type: 'tool_result',
      tool_use_id: id,
      toolset_name,
      content,
    })),
  );
}

/** A stand-in that ends with the test, and the real SDK pointed at it. */
export async function connect(options?: ApiOptions) {
  const api = await startApi(options);
  onTestFinished(api.stop);
  const client = new Anthropic({ apiKey: api.key, baseURL: api.url, maxRetries: 0 });
  const body = (fields = {}): any => ({
    model: 'claude-sonnet-5-6',
    max_tokens: 4000,
    tools: [TOOLSET],
    messages: [user(text('Do the task'))],
    ...fields,
  });
  const stream = (fields = {}) => client.beta.messages.stream(body(fields));
  const send = (fields = {}): Promise<any> => stream(fields).finalMessage();
  return { api, client, body, stream, send };
}
