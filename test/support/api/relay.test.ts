import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../temp.ts';
import { answerRelay, clearRelay, endRelay } from './relay.ts';
import { connect } from './test-client.ts';

test('the answering side gets each request in turn, the fault in a bad reply, and the end', async () => {
  const relay = tempFolder();
  const { send } = await connect({ relay });
  const answer = (reply?: string) => answerRelay(relay, reply, AbortSignal.timeout(60_000));
  await expect(answer('{"say": "Too early"}')).rejects.toThrow('No request is waiting');

  const client = (async () => {
    const replies = [await send(), await send()];
    endRelay(relay);
    return replies.map(({ content }) => content.at(-1).text);
  })();
  expect(await answer()).toMatch(/Request 1.*left_click_drag.*The form of a reply/s);
  await expect(answer('{"say"')).rejects.toThrow('cannot be used');
  await expect(answer('{"say"')).rejects.toThrow('cannot be used');
  expect(await answer('{"say": "One"}')).toContain('Request 2');
  expect(await answer('{"say": "Two"}')).toContain('has ended');
  expect(await client).toEqual(['One', 'Two']);

  writeFileSync(join(relay, 'notes.txt'), '');
  clearRelay(relay);
  expect(readdirSync(relay)).toEqual(['notes.txt', 'reviews']);
});

test('the reviewer’s requests are checked, kept apart, and answered in a folder of their own', async () => {
  const relay = tempFolder();
  const { api, send } = await connect({ relay });
  const review = (verdict: object) => {
    const schema = {
      type: 'object',
      properties: { verdict },
      required: ['verdict'],
      additionalProperties: false,
    };
    return send({ tools: undefined, output_config: { format: { type: 'json_schema', schema } } });
  };
  await expect(review({ type: 'string', maxLength: 9 })).rejects.toThrow('maxLength');
  const answer = (reply?: string) => answerRelay(join(relay, 'reviews'), reply, AbortSignal.timeout(60_000));
  const reply = review({ type: 'string' }).finally(() => endRelay(relay));
  expect(await answer()).toContain('JSON that fits this schema');
  await expect(answer('{"say": "Fine"}')).rejects.toThrow('It has no "verdict"');
  const both = (reply?: string) => answerRelay(relay, reply, AbortSignal.timeout(60_000));
  expect(await both()).toContain('# Review 1');
  await both('{"verdict": "risky"}');
  expect((await reply).content.at(-1).text).toBe('{"verdict":"risky"}');
  expect([api.requests.length, api.reviews.length]).toEqual([0, 2]);
});
