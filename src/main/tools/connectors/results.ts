import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Picture } from '../../../shared/pictures.ts';
import { Failure } from '../../../shared/problem.ts';
import type { ImageLimits } from '../../model/models.ts';
import { pictureOf } from '../editor/image.ts';
import { RESULT_LIMIT, sliceWhole } from '../shell/clip.ts';
import type { ActionResult } from '../tool.ts';

const MOST_PICTURES = 4;
/** How much of a result is held for reading on. */
const HELD_LENGTH = 1_000_000;
/** Longer than any spelling of a secret. */
const MARGIN = 100_000;

function textOf(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return `Link: ${part.name} ${part.uri} ${part.description ?? ''}`.trim();
  if (part.type !== 'resource') return `(A part of the type ${part.mimeType} is left out.)`;
  const { resource } = part;
  return `${resource.uri}: ${'text' in resource ? resource.text : '(Not text, and left out.)'}`;
}

/** Turns what a server gave into what the model gets, and holds the last text that was too long for one result. */
export class Results {
  readonly #limits: ImageLimits;
  #held = '';

  constructor(limits: ImageLimits) {
    this.#limits = limits;
  }

  async take(result: CallToolResult, redact: (text: string) => string): Promise<ActionResult> {
    const { content = [], structuredContent, isError } = result;
    const [texts, pictures]: [string[], Picture[]] = [[], []];
    let tried = 0;
    for (const part of content) {
      const made =
        part.type === 'image' &&
        tried++ < MOST_PICTURES &&
        (await pictureOf(Buffer.from(part.data, 'base64'), 'It', this.#limits).catch(() => undefined));
      if (made) pictures.push(made.picture);
      else texts.push(textOf(part));
    }
    // A server that gives both is meant to say the same in each.
    if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
      texts.push(JSON.stringify(structuredContent));
    const whole = texts.join('\n');
    const isCut = whole.length > HELD_LENGTH + MARGIN;
    const safe = redact(whole.slice(0, HELD_LENGTH + MARGIN)).toWellFormed();
    const text = isCut
      ? `${sliceWhole(safe, 0, safe.length - MARGIN)}\n(The rest is left out. Ask for less.)`
      : safe;
    if (text.length > RESULT_LIMIT) this.#held = text;
    const shown = pageOf(text, 0);
    return { content: [shown, ...pictures], failed: isError, view: { type: 'text', text: shown } };
  }

  readOn(offset: number): string {
    if (offset < this.#held.length) return pageOf(this.#held, offset);
    throw new Failure('No long result goes on there.', 'Only the last one is held, until the task ends.');
  }
}

function pageOf(text: string, offset: number): string {
  const end = offset + RESULT_LIMIT;
  const more = `\n(${text.length - end} more characters. Read on with read_connector_result and offset ${end}.)`;
  return sliceWhole(text, offset, end) + (end < text.length ? more : '');
}
