import { AnthropicError } from '@anthropic-ai/sdk';
import type { BaseAnthropic } from '@anthropic-ai/sdk/client';
import { Stream } from '@anthropic-ai/sdk/core/streaming';
import { BetaMessageStream } from '@anthropic-ai/sdk/lib/BetaMessageStream';
import type {
  BetaMessage,
  BetaRawMessageStreamEvent as StreamEvent,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { formatDuration } from '../../shared/text.ts';

/** The SDK's own figure for slow output: 128,000 tokens an hour. */
const MS_PER_TOKEN = 3_600_000 / 128_000;
/** A server may send each token as an event of its own. */
const BYTES_PER_TOKEN = 512;
const SPARE_BYTES = 1_000_000;

/** A reply that went on for longer, or grew larger, than a real one can. */
export class RunawayReply extends Error {}

export interface ReplyHooks {
  /** Gets the model's thinking and text as they arrive. */
  onText?(text: string): void;
  /** Called when the server has sent nothing of the reply for a while. */
  onSilence?(silentMs: number, limitMs: number): void;
  /** Gets what had arrived of a reply that broke off, which is still charged for. */
  onPartial?(message: BetaMessage): void;
}

/** Gives a streamed reply once it is whole. `cancel` ends the request, and is aborted here if it runs away. */
export async function readReply(
  sdk: BaseAnthropic,
  response: Response,
  maxTokens: number,
  cancel: AbortController,
  { onText, onSilence, onPartial }: ReplyHooks,
): Promise<BetaMessage> {
  const giveUp = (what: string) => (): void => cancel.abort(new RunawayReply(`The API’s reply ${what}.`));
  // A call's input can be held back until it is complete, so silence may last as long as the longest reply.
  const patience = maxTokens * MS_PER_TOKEN;
  const silence = [
    setTimeout(() => onSilence?.(patience / 8, patience), patience / 8),
    setTimeout(giveUp(`stood still for ${formatDuration(patience)}`), patience),
  ];
  const deadline = setTimeout(giveUp(`had not ended after ${formatDuration(patience * 4)}`), patience * 4);
  let room = maxTokens * BYTES_PER_TOKEN + SPARE_BYTES;
  const counting = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      room -= chunk.length;
      if (room < 0) giveUp('grew larger than the model can write')();
      else stream.enqueue(chunk);
    },
  });
  const body = new Response(response.body?.pipeThrough(counting, { signal: cancel.signal }), response);
  const events = Stream.fromSSEResponse<StreamEvent>(
    body,
    new AbortController(),
    sdk,
    undefined,
    sdk.streamIdleTimeout,
  );
  const stream = BetaMessageStream.fromReadableStream(
    new Stream(() => withUsage(events), events.controller).toReadableStream(),
  );

  let gap: string | undefined;
  const pass = (text: string): void => {
    if (!text) return;
    onText?.((gap ?? '') + text);
    gap = '';
  };
  let partial: BetaMessage | undefined;
  let cutOff = false;
  const inputs = new Map<number, string>();
  stream.on('thinking', pass).on('text', pass);
  stream.on('streamEvent', (event, snapshot) => {
    partial = snapshot;
    for (const timer of silence) timer.refresh();
    if (event.type === 'content_block_stop' && event.incomplete) cutOff = true;
    if (event.type === 'content_block_stop' && gap !== undefined) gap = '\n\n';
    if (event.type === 'content_block_delta' && event.delta.type === 'input_json_delta')
      inputs.set(event.index, (inputs.get(event.index) ?? '') + event.delta.partial_json);
  });
  try {
    const message = await stream.finalMessage();
    if (message.stop_reason !== 'tool_use') return message;
    // The SDK makes a plausible input of JSON that is cut off, and leaves out a block that is marked as cut off.
    if (cutOff) throw new AnthropicError('A block was cut off.');
    for (const json of inputs.values()) if (json) JSON.parse(json);
    return message;
  } catch (error) {
    if (partial) onPartial?.(partial);
    throw cancel.signal.aborted ? cancel.signal.reason : error;
  } finally {
    for (const timer of [...silence, deadline]) clearTimeout(timer);
  }
}

/** Some gateways leave the usage out, which the SDK does not expect. */
async function* withUsage(events: AsyncIterable<StreamEvent>): AsyncGenerator<StreamEvent> {
  for await (const event of events) {
    const holder = event.type === 'message_start' ? event.message : event;
    if (holder.type === 'message_delta' || event.type === 'message_start')
      Object.assign(holder, { usage: ('usage' in holder && holder.usage) || {} });
    yield event;
  }
}
