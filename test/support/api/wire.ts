import type { ServerResponse } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { newId } from './compose.ts';
import { type ErrorFields, errorBody } from './refusal.ts';
import type { Point, Reply } from './replies.ts';

export function sendJson(response: ServerResponse, status: number, body: object, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', 'request-id': newId('req'), ...headers });
  response.end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, status: number, fields: ErrorFields) {
  const body = errorBody(status, fields);
  if (response.headersSent) return void response.end(frame(body));
  const id = newId('req');
  sendJson(response, status, { ...body, request_id: id }, { 'request-id': id, ...fields.headers });
}

const frame = (event: any) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

export function sendEvent(response: ServerResponse, event: object) {
  if (!response.headersSent) {
    response.writeHead(200, { 'content-type': 'text/event-stream', 'request-id': newId('req') });
  }
  response.write(frame(event));
}

/** Two pieces at least, where there are two characters, and never more than twenty. */
function pieces(text: string) {
  const letters = [...text];
  const size = Math.max(Math.min(16, Math.ceil(letters.length / 2)), Math.ceil(letters.length / 20), 1);
  const count = Math.max(1, Math.ceil(letters.length / size));
  return Array.from({ length: count }, (_, index) =>
    letters.slice(index * size, (index + 1) * size).join(''),
  );
}

function split(block: any, cutShort: boolean): [start: object, deltas: any[]] {
  if (block.type === 'text') {
    return [{ ...block, text: '' }, pieces(block.text).map((text) => ({ type: 'text_delta', text }))];
  }
  if (block.type === 'thinking') {
    const deltas = pieces(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking }));
    const signature = { type: 'signature_delta', signature: block.signature };
    return [{ ...block, thinking: '', signature: '' }, [...deltas, signature]];
  }
  if (block.type !== 'tool_use') return [block, []];
  const json = JSON.stringify(block.input);
  const parts = block.toolset_name ? [json] : ['', ...pieces(cutShort ? json.slice(0, -3) : json)];
  return [{ ...block, input: {} }, parts.map((part) => ({ type: 'input_json_delta', partial_json: part }))];
}

/** The events of a message, and between them the points at which a stream can be held or broken. */
function* eventsOf(message: any): Generator<object | Point> {
  const { content, stop_reason, stop_sequence, stop_details, usage, input_transformations } = message;
  const opening = { content: [], stop_reason: null, stop_sequence: null, stop_details: null };
  const firstUsage = { ...usage, output_tokens: Math.min(1, usage.output_tokens), iterations: undefined };
  yield 'start';
  yield { type: 'message_start', message: { ...message, ...opening, usage: firstUsage } };
  yield { type: 'ping' };
  let begun = false;
  for (const [index, block] of content.entries()) {
    const [start, deltas] = split(block, stop_reason === 'max_tokens' && index === content.length - 1);
    yield { type: 'content_block_start', index, content_block: start };
    for (const delta of deltas) {
      yield { type: 'content_block_delta', index, delta };
      if (begun || !(delta.text || delta.thinking || delta.partial_json)) continue;
      begun = true;
      yield 'middle';
    }
    yield { type: 'content_block_stop', index };
  }
  if (!begun) yield 'middle';
  yield 'end';
  const delta = { stop_reason, stop_sequence, stop_details, container: null };
  yield { type: 'message_delta', delta, usage, input_transformations };
  yield { type: 'message_stop' };
}

/** Waits until the test releases the reply, or the client leaves. */
export async function waitOut({ arrive, released }: NonNullable<Reply['hold']>, response: ServerResponse) {
  arrive();
  if (!response.closed)
    await Promise.race([released, new Promise((resolve) => response.once('close', resolve))]);
}

export async function sendMessage(
  response: ServerResponse,
  message: any,
  { hold, fault, tamper = (event) => [event] }: Reply,
  stream: boolean,
) {
  for (const event of eventsOf(message)) {
    if (typeof event !== 'string') {
      if (stream) for (const each of tamper(event)) sendEvent(response, each);
      continue;
    }
    if (hold?.at === event) await waitOut(hold, response);
    if (response.closed) return;
    if (fault?.at !== event) continue;
    if (fault.how === 'reset' || !stream) {
      // What was written must leave first, or the client would never see the stream begin.
      if (response.headersSent) await new Promise((resolve) => response.write('\n', resolve));
      await setImmediate();
      return void response.destroy();
    }
    sendEvent(response, fault.how === 'error' ? errorBody(500, { type: fault.type }) : { type: 'ping' });
    return void response.end();
  }
  if (stream) response.end();
  else sendJson(response, 200, message);
}
