import type { IncomingHttpHeaders } from 'node:http';
import type { Usage } from './cache.ts';
import { findPatch, laidOver, type SentPicture } from './pictures.ts';
import { blocksOf, type Pictures } from './prompt.ts';

export interface SentResult {
  id: string;
  /** The tool or the computer action that it answers. */
  name: string;
  text: string;
  isError: boolean;
  pictures: SentPicture[];
}

const UNCHANGED = /^The screen is exactly as in the last whole screenshot/m;
const CORNER = /^Only the top left \d+x\d+ pixels/m;

const textOf = (blocks: any[]) =>
  blocks
    .filter(({ type }) => type === 'text' || type === 'compaction')
    .map((block) => block.text ?? block.content)
    .join('\n');

/** One POST to /v1/messages. What the messages say is filled in once the request has passed the checks. */
export class ApiRequest {
  body: any;
  headers: IncomingHttpHeaders;
  betas: string[];
  bytes = 0;
  /** By `performance.now()`: when it began to arrive, and when its reply ended or the client left. */
  arrivedAt = performance.now();
  finishedAt?: number;
  status?: number;
  /** The client went away before the reply was complete. */
  abandoned = false;
  /** For a compaction too, although its reply reports this under `iterations`. */
  usage?: Usage;
  cost = 0;
  /** The message that answered it. */
  reply?: any;
  kind: 'turn' | 'summary' | 'compaction' | 'review' = 'turn';

  system = '';
  /** The text that opens the conversation: the task, or the summary that replaced it. */
  task = '';
  /** The results, the text outside them, and all the pictures, since the last assistant message. */
  results: SentResult[] = [];
  userText = '';
  newPictures: SentPicture[] = [];
  /** The newest picture, laid over the last whole one if it is a corner, and how many the whole request holds. */
  picture?: SentPicture;
  pictureCount = 0;

  constructor(headers: IncomingHttpHeaders) {
    this.headers = headers;
    this.betas = `${headers['anthropic-beta'] ?? ''}`.split(/\s*,\s*/).filter(Boolean);
  }

  read(pictures: Pictures) {
    const { messages, system, tools, tool_choice: choice, compaction } = this.body;
    const contentOf = (list: any[]) => list.flatMap((message) => blocksOf(message.content));
    const picturesIn = (blocks: any[]): SentPicture[] =>
      blocks.flatMap((block) =>
        block.type === 'tool_result' ? picturesIn(blocksOf(block.content)) : (pictures.get(block) ?? []),
      );
    const lastReply = messages.findLastIndex(({ role }: any) => role === 'assistant');
    const firstUser = messages.findIndex(({ role }: any) => role === 'user');
    const fresh = contentOf(messages.slice(lastReply + 1));
    const asked = contentOf(messages).filter(({ type }) => type === 'tool_use');

    if (compaction) this.kind = 'compaction';
    else if (this.body.output_config?.format) this.kind = 'review';
    else if (!tools?.length || choice?.type === 'none') this.kind = 'summary';
    this.system = textOf(blocksOf(system));
    this.task = textOf(contentOf(messages.slice(0, firstUser + 1)));
    this.userText = textOf(fresh);
    this.newPictures = picturesIn(fresh);
    const corners = contentOf(messages)
      .filter(({ type, content }) => type === 'tool_result' && CORNER.test(textOf(blocksOf(content))))
      .flatMap(({ content }) => blocksOf(content));
    const whole = [...pictures].findLast(([block]) => !corners.includes(block))?.[1];
    const isAsBefore = fresh.some(({ content }) => content && UNCHANGED.test(textOf(blocksOf(content))));
    const newest = isAsBefore ? whole : [...pictures.values()].at(-1);
    this.picture = newest && whole && newest !== whole ? laidOver(newest, whole) : newest;
    this.pictureCount = pictures.size;
    this.results = fresh
      .filter(({ type }) => type === 'tool_result')
      .map(({ tool_use_id: id, content, is_error }) => {
        const call = asked.findLast((each) => each.id === id);
        const blocks = blocksOf(content);
        const name = call.name === 'computer' ? call.input.action : call.name;
        return { id, name, text: textOf(blocks), isError: Boolean(is_error), pictures: picturesIn(blocks) };
      });
  }

  /** Whether the newest picture has a patch of this `#rrggbb` colour. */
  sees(colour: string) {
    return Boolean(this.picture && findPatch(this.picture, colour));
  }

  /** The centre of that colour's largest patch in the newest picture, in that picture's pixels. */
  find(colour: string): [number, number] {
    const patch = this.picture && findPatch(this.picture, colour);
    if (!patch) throw new Error(`The newest picture has no patch of ${colour}`);
    return [Math.round((patch.left + patch.right) / 2), Math.round((patch.top + patch.bottom) / 2)];
  }

  /** Keeps the figures and the newest text, and lets go of everything large. */
  shed() {
    Object.assign(this, {
      body: undefined,
      reply: undefined,
      picture: undefined,
      newPictures: [],
      system: '',
    });
    this.results = this.results.map((result) => ({ ...result, pictures: [] }));
  }
}
