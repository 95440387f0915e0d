import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { Failure, problemOf } from '../../shared/problem.ts';
import type { SessionEvent, StoredBlock } from '../../shared/sessions/events.ts';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import type { CacheTtl } from '../model/cost.ts';
import type { ModelInfo } from '../model/models.ts';
import { buildRequest, FIRST_MAX_TOKENS, type RequestParts } from '../model/request.ts';
import type { Route } from '../model/route.ts';
import type { SessionLog } from '../session/session-log.ts';
import { type Message, textBlock } from './blocks.ts';
import { ApiFailure, type Caller, type Reply } from './caller.ts';
import { CompactionPolicy } from './compaction-policy.ts';
import { Conversation, type Preamble } from './conversation.ts';
import { AFTER_SUMMARY } from './prompt.ts';
import { compactionBlock, digest, retold, writtenSummary } from './summaries.ts';

export interface DialogueParts {
  log: SessionLog;
  caller: Caller;
  route: Route;
  model: ModelInfo;
  options(): TaskOptions;
  /** What a new conversation would start with now. */
  setting(): Preamble;
  /** The task and all that the person has said since, word for word, and the memories that bear on it. */
  brief(): Promise<StoredBlock[]>;
  /** The date and a fresh screenshot. */
  present(): Promise<StoredBlock[]>;
}

/** How often in a row a reply may be thrown away, or the conversation started afresh, before giving up. */
const MAX_SETBACKS = 3;
const CACHE_MS = { '5m': 300_000, '1h': 3_600_000 };
const TOO_LONG = 'The conversation has grown too long.';

/** Gets usable replies from the model, and keeps the conversation within every limit meanwhile. */
export class Dialogue {
  readonly #parts: DialogueParts;
  readonly #policy: CompactionPolicy;
  #conversation: Conversation;
  #compacts: boolean;
  #ttl: CacheTtl = '5m';
  #lastTurnAt = Date.now();

  private constructor(parts: DialogueParts, conversation: Conversation) {
    this.#parts = parts;
    this.#conversation = conversation;
    this.#policy = new CompactionPolicy(parts.model);
    this.#compacts = parts.model.compacts;
  }

  static async start(parts: DialogueParts, content: StoredBlock[]): Promise<Dialogue> {
    return new Dialogue(
      parts,
      await Conversation.start(parts.log, parts.setting(), [{ role: 'user', content }]),
    );
  }

  static async load(parts: DialogueParts, events: readonly SessionEvent[]): Promise<Dialogue | undefined> {
    const conversation = await Conversation.load(parts.log, events);
    return conversation && new Dialogue(parts, conversation);
  }

  get messages(): readonly Message[] {
    return this.#conversation.messages;
  }

  get lastMessage(): Message | undefined {
    return this.#conversation.messages.at(-1);
  }

  /** The paragraphs that a new conversation's system prompt would have and this one's lacks. */
  promptChanges(): string[] {
    const { system } = this.#conversation.preamble;
    const { log, setting } = this.#parts;
    const paragraphs = log.secrets.redact(setting().system).split('\n\n');
    const changed = paragraphs.filter((paragraph) => !system.includes(paragraph));
    return changed.length > 0 ? [`This has changed since the task began:\n\n${changed.join('\n\n')}`] : [];
  }

  add(role: Message['role'], content: StoredBlock[]): Promise<void> {
    return this.#conversation.add({ role, content });
  }

  /** A complete reply that was neither cut off nor refused. It is not yet part of the conversation. */
  async nextReply(): Promise<BetaMessage> {
    this.#chooseTtl();
    await this.#prepare();
    let maxTokens = FIRST_MAX_TOKENS;
    for (let setbacks = 0; ; setbacks++) {
      const last = setbacks === MAX_SETBACKS;
      const reply = await this.#send(maxTokens, last);
      if (!reply) continue;
      const { message, requestId } = reply;
      const failure = (cause: string, fix: string): Failure => new Failure(cause, fix, { requestId });
      switch (message.stop_reason) {
        case 'refusal':
          // A follow-up would be sent with all that was refused.
          throw failure(
            refusalOf(message),
            'Continue the task with another model, or start a new one in other words.',
          );
        case 'max_tokens':
          if (last || maxTokens >= this.#parts.model.maxOutputTokens) {
            throw failure(
              'Claude’s reply was cut off at the longest that this model allows, so none of it was run.',
              'Lower the effort, or ask for the work in smaller parts, then continue the task.',
            );
          }
          maxTokens *= 2;
          break;
        case 'model_context_window_exceeded':
          if (last) throw failure('The task does not fit the model’s context.', 'Start a shorter task.');
          await this.#startAfresh(TOO_LONG);
          break;
        case 'schema_enforcement_failed':
          if (last)
            throw failure('Claude could not produce a valid action.', 'Continue the task to try again.');
          break;
        default:
          return message;
      }
    }
  }

  /** Gives undefined after mending the conversation, when the request should be sent again. */
  async #send(maxTokens: number, last: boolean): Promise<Reply | undefined> {
    const conversation = this.#conversation;
    try {
      const reply = await this.#parts.caller.send(buildRequest({ ...this.#request(), maxTokens }));
      this.#policy.sawReply(conversation.size, reply.tokens);
      return reply;
    } catch (error) {
      if (!(error instanceof ApiFailure) || last) throw error;
      if (error.kind === 'unbound' && !conversation.unbound) {
        await conversation.unbind();
        return undefined;
      }
      // A gateway, or another model, may not know a beta. A new conversation needs none.
      const mendable =
        ['too-large', 'unbound', 'history'].includes(error.kind) ||
        (error.kind === 'rejected' && conversation.needsBeta);
      if (!mendable) throw error;
      if (error.kind === 'too-large' && conversation.hasProgress) this.#policy.sawTooLarge(conversation.size);
      await this.#startAfresh(problemOf(error).cause);
      return undefined;
    }
  }

  /** An hour's entries cost 60% more to write, so they are used only once a wait has outlasted the shorter ones. */
  #chooseTtl(): void {
    const waited = Date.now() - this.#lastTurnAt;
    this.#lastTurnAt += waited;
    if (waited > CACHE_MS['5m'] && waited < CACHE_MS['1h']) this.#ttl = '1h';
  }

  async #prepare(): Promise<void> {
    const { preamble, size, hasProgress } = this.#conversation;
    const { tools, provider } = this.#parts.setting();
    if (preamble.provider !== provider) await this.#startAfresh('The provider has changed.');
    // The tools differ after a change of model, settings or screen size, and a conversation cannot change them.
    else if (JSON.stringify(preamble.tools) !== JSON.stringify(tools))
      await this.#startAfresh('Claude’s tools have changed.');
    else if (hasProgress && this.lastMessage?.role === 'user' && this.#policy.isDue(size, this.#ttl)) {
      await (this.#policy.fits(size) ? this.#compact() : this.#startAfresh(TOO_LONG));
    }
  }

  #request(): RequestParts {
    const { model, options } = this.#parts;
    const { effort } = options();
    const { preamble, wire: messages, unbound } = this.#conversation;
    return { ...preamble, model, effort, messages, unbound, ttl: this.#ttl };
  }

  /** The API would still take the conversation, so it stays unless the model provides a summary. */
  async #compact(): Promise<void> {
    const { log, caller } = this.#parts;
    const block = this.#compacts ? await compactionBlock(caller, this.#request()) : undefined;
    // It is signed, so a secret cannot be taken out of it.
    let summary = block && log.holdsSecret(block) ? undefined : block;
    if (!summary) {
      const { messages } = this.#conversation;
      const written = await writtenSummary(caller, this.#request(), messages, { optional: true });
      if (!written) return this.#policy.sawNoSummary();
      // The API is working, so it is compaction that is not to be had.
      if (!block) this.#compacts = false;
      summary = textBlock(written);
    }
    await this.#replace(summary);
    log.note({ type: 'notice', level: 'info', text: 'Summarised the earlier steps to keep the cost down.' });
  }

  /** Replaces a conversation that cannot be sent as it is. */
  async #startAfresh(why: string): Promise<void> {
    const { log, caller, route, setting, model: current } = this.#parts;
    const { messages, preamble } = this.#conversation;
    if (!messages.some(({ role }) => role === 'assistant')) return this.#replace(undefined);
    const events = await log.store.shownEvents(log.session);
    // Only the model that was given these tools is sure to accept them. It may be the one that has been failing.
    const model = route.model(
      events.filter((event) => event.type === 'usage').findLast(({ reviewer }) => !reviewer)?.model ??
        current.id,
    );
    const written = await (preamble.provider === setting().provider
      ? writtenSummary(caller, { ...this.#request(), model }, messages, { optional: model.id !== current.id })
      : writtenSummary(caller, { ...this.#request(), ...setting() }, retold(messages), { optional: false }));
    await this.#replace(textBlock(written ?? digest(events)));
    const from = written ? 'a summary' : 'a list of its latest steps, and may have lost details';
    log.note({
      type: 'notice',
      level: written ? 'info' : 'warning',
      text: `${why} Claude goes on from ${from}.`,
    });
  }

  async #replace(summary: StoredBlock | undefined): Promise<void> {
    const { log, setting, brief, present } = this.#parts;
    const now = await present();
    const words = await brief();
    const again = [textBlock(AFTER_SUMMARY), ...now];
    const compacted = summary?.type === 'compaction';
    let messages: Message[] = [{ role: 'user', content: [...words, ...now] }];
    // A summary repeats text from the screen, so it is the model's own turn and never the person's.
    if (compacted) {
      messages = [
        { role: 'assistant', content: [summary] },
        // The system prompt stays, and what was said about changes to it has just been summarised away.
        { role: 'user', content: [...words, ...this.promptChanges().map(textBlock), ...again] },
      ];
    } else if (summary) {
      messages = [
        { role: 'user', content: words },
        { role: 'assistant', content: [summary] },
        { role: 'user', content: again },
      ];
    }
    const preamble = compacted ? this.#conversation.preamble : setting();
    this.#conversation = await Conversation.start(log, preamble, messages);
    this.#policy.sawNewConversation();
  }
}

function refusalOf({ stop_details: details }: BetaMessage): string {
  const { category, explanation } =
    details?.type === 'refusal' ? details : { category: null, explanation: null };
  const reason = [category?.replaceAll('_', ' '), explanation].filter(Boolean).join(': ');
  return `Claude refused to go on${reason ? ` (${reason.replace(/\.$/, '')})` : ''}.`;
}
