import { isDeepStrictEqual } from 'node:util';
import type {
  BetaContentBlockParam,
  BetaToolUnion,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { SessionEvent, StoredBlock } from '../../shared/sessions/events.ts';
import type { WireMessage } from '../model/request.ts';
import { base64Source } from '../model/request-bytes.ts';
import type { SessionLog } from '../session/session-log.ts';
import { ended } from '../util/stages.ts';
import { innerBlocks, type Message, pictureOf, textBlock } from './blocks.ts';

/** The system prompt and tools, which stay the same for a whole conversation. */
export interface Preamble {
  system: string;
  tools: BetaToolUnion[];
  /** Unset for Anthropic. Thinking and summaries are signed, and hold only where they were made. */
  provider?: string;
}

export interface ConversationSize {
  bytes: number;
  pictures: number;
  /** An estimate that errs high. */
  tokens: number;
}

/** What has been sent to the model since the last compaction. It only grows, and every part is in the log. */
export class Conversation {
  readonly preamble: Preamble;
  readonly messages: Message[] = [];
  /** The same messages with their pictures filled in. */
  readonly wire: WireMessage[] = [];
  readonly size: ConversationSize;
  unbound = false;
  readonly #log: SessionLog;

  private constructor(log: SessionLog, preamble: Preamble) {
    this.#log = log;
    this.preamble = preamble;
    const bytes = Buffer.byteLength(JSON.stringify(preamble));
    this.size = { bytes, pictures: 0, tokens: Math.ceil(bytes / 3) };
  }

  static async start(
    log: SessionLog,
    preamble: Preamble,
    messages: readonly Message[],
  ): Promise<Conversation> {
    const bodies = messages.map((message) => log.redacted({ type: 'message', ...message }));
    const opening = log.redacted({ type: 'conversation_started', ...preamble });
    await log.append(opening, ...bodies);
    const conversation = new Conversation(log, { ...preamble, system: opening.system });
    for (const body of bodies) await conversation.#take(body);
    return conversation;
  }

  /** The session's latest conversation, if it has had one. */
  static async load(log: SessionLog, events: readonly SessionEvent[]): Promise<Conversation | undefined> {
    const start = events.findLastIndex(({ type }) => type === 'conversation_started');
    const first = events[start];
    if (first?.type !== 'conversation_started') return undefined;
    // A secret may have been saved since.
    const { system } = log.redacted(first);
    let changed = system !== first.system;
    const conversation = new Conversation(log, {
      system,
      tools: first.tools as BetaToolUnion[],
      provider: first.provider,
    });
    for (const event of events.slice(start)) {
      if (event.type === 'thinking_unbound') conversation.unbound = true;
      if (event.type !== 'message') continue;
      const message = log.redacted(event);
      changed ||= !isDeepStrictEqual(message, event);
      await conversation.#take(message);
    }
    if (changed && !conversation.unbound) await conversation.unbind();
    return conversation;
  }

  /** Whether the model has replied in it. The summary that opens a later conversation does not count. */
  get hasProgress(): boolean {
    return this.messages.some(({ content }) =>
      content.some(({ type }) => type === 'tool_use' || type === 'thinking'),
    );
  }

  /** Whether its requests use a beta for the sake of its history alone. */
  get needsBeta(): boolean {
    return this.unbound || this.messages[0]?.content[0]?.type === 'compaction';
  }

  async add(message: Message): Promise<void> {
    const body = this.#log.redacted({ type: 'message', ...message });
    await Promise.all([this.#log.append(body), this.#take(body)]);
    ended('disk');
  }

  async unbind(): Promise<void> {
    await this.#log.append({ type: 'thinking_unbound' });
    this.unbound = true;
  }

  async #take({ role, content }: Message): Promise<void> {
    const filled = await Promise.all(content.map((block) => this.#fill(block)));
    const bytes = Buffer.byteLength(JSON.stringify(content));
    this.size.bytes += bytes;
    this.size.tokens += Math.ceil(bytes / 3);
    this.messages.push({ role, content });
    this.wire.push({ role, content: filled as unknown as BetaContentBlockParam[] });
  }

  async #fill(block: StoredBlock): Promise<StoredBlock> {
    const inner = innerBlocks(block);
    if (inner.length > 0)
      return { ...block, content: await Promise.all(inner.map((part) => this.#fill(part))) };
    const picture = pictureOf(block);
    if (!picture) return block;
    const bytes = await this.#log.store.blobs.get(picture.hash);
    // This breaks the signatures that follow, which the next request recovers from.
    if (!bytes) return textBlock('[This picture is no longer available.]');
    const source = base64Source(picture.mediaType, bytes);
    this.size.bytes += source.data.length;
    this.size.pictures += 1;
    this.size.tokens += Math.ceil(picture.width / 28) * Math.ceil(picture.height / 28);
    return { type: 'image', source };
  }
}
