import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';

/** Markup that is safe as it stands. Only this file makes any. */
class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}
export type Html = Markup;

type Part = Html | string | number | false | null | undefined | Part[];

function written(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(written).join('');
  if (part === false || part === null || part === undefined) return '';
  return `${part}`.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template in which every value is text, unless this function made it. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Html {
  return new Markup(strings.reduce((all, next, index) => all + written(parts[index - 1]) + next));
}

/** Parsing time can grow with the square of the length. */
const MARKDOWN_LIMIT = 50_000;

/**
 * The parser escapes any HTML in the text, so each tag in its output is its own. Links and pictures become
 * words: a reader sees where a link would lead, and nothing is fetched.
 */
export function markdown(text: string): Html {
  if (text.length > MARKDOWN_LIMIT) return html`<p class="prose" dir="auto">${text}</p>`;
  const body = micromark(text, { extensions: [gfm()], htmlExtensions: [gfmHtml()] })
    .replace(/<img src="[^"]*" alt="([^"]*)"[^>]*>/g, (_, alt) => `[Picture${alt && `: ${alt}`}]`)
    .replace(/<a href="([^"]*)"[^>]*>(.*?)<\/a>/gs, (_, address: string, words: string) =>
      /^https?:/i.test(address) && !address.endsWith(words)
        ? `${words} <span class="muted" dir="ltr">(${address})</span>`
        : words,
    )
    .replace(/<input type="checkbox"([^>]*)>/g, (_, rest: string) => (rest.includes('checked') ? '☑' : '☐'))
    // The answer's own levels would break the report's outline.
    .replace(/<(\/?)h[1-6]\b/g, '<$1h3')
    .replace(/<(p|ul|ol|table|blockquote|h3)\b/g, '<$1 dir="auto"');
  return new Markup(`<div class="markdown">${body}</div>`);
}
