import type { Span } from '../../../shared/actions/verdicts.ts';

/** Reduces a name to lower-case words, so that only its wording matters. */
export function normalise(text: string): string {
  const visible = text.normalize('NFKC').replace(/[\p{Cf}\p{Co}\p{Default_Ignorable_Code_Point}]/gu, '');
  // An identifier such as delete_forever or sendButton is several words; elsewhere `_` marks a mnemonic.
  const words = /^[a-z]\w+$/.test(visible)
    ? visible.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    : visible.replace(/\([_&~]?[A-Za-z]\)|[_&~](?=\p{L})/gu, '');
  return words
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]|[\u064b-\u065f]|\u0670|\u0640/g, '')
    .normalize('NFC')
    .replaceAll('ß', 'ss')
    .replaceAll('ة', 'ه')
    .replace(/[ىی]/g, 'ي')
    .replaceAll('ک', 'ك')
    .replace(/[^\p{L}\p{M}\p{N}\p{So}×]+/gu, ' ')
    .replace(SPACE_IN_UNSPACED, '')
    .trim();
}

const UNSPACED_LETTER = '[\\u3040-\\u30ff\\u3400-\\u9fff]';
const UNSPACED = new RegExp(UNSPACED_LETTER);
const SPACE_IN_UNSPACED = new RegExp(` (?=${UNSPACED_LETTER})|(?<=${UNSPACED_LETTER}) `, 'g');
/** Normalised letters of the scripts that put spaces between words. Unicode classes compile far more slowly. */
const LETTER = '[a-z0-9\\u00c0-\\u06ff]';
const ARABIC = /[\u0600-\u06ff]/;

/** Counts two characters of Chinese or Japanese as a word. */
export function wordCount(normalised: string): number {
  const unspaced = [...normalised].filter((character) => UNSPACED.test(character)).length;
  return normalised.split(' ').length + Math.floor(unspaced / 2);
}

function wordPattern(choices: string): string {
  const one = (word: string): string =>
    word
      .split('*')
      .map((part) => normalise(part))
      .join(`${LETTER}*`);
  const arabic = ARABIC.test(choices);
  const any = `(?:${choices.split('/').map(one).join('|')})`;
  return arabic ? `(?:[وفبل]?(?:ال)?|لل)${any}(?:ها|هم|ه|ك)?` : any;
}

function phrasePattern(phrase: string): string {
  const body = phrase.replace(/^\^|\$$/g, '');
  const [start, end] = [phrase.startsWith('^') ? '^' : '', phrase.endsWith('$') ? '$' : ''];
  if (UNSPACED.test(body)) return start + body.split('…').map(normalise).join('.{0,8}?') + end;
  const run = (part: string): string =>
    part
      .split(' ')
      .filter((word) => word === '*' || normalise(word) !== '')
      .map(wordPattern)
      .join(' ');
  return start + body.split('…').map(run).join('(?: [^ ]+){0,3}? ') + end;
}

/** Lists of phrases (see `Phrases`), ready to be looked for in normalised text. */
export class PhraseSet {
  readonly #lists: readonly (string | undefined)[];
  #pattern: RegExp | undefined;

  constructor(lists: readonly (string | undefined)[]) {
    this.#lists = lists;
  }

  /** Compiled on first use, which keeps start-up quick. */
  get #compiled(): RegExp {
    if (this.#pattern) return this.#pattern;
    const phrases = this.#lists
      .flatMap((list) => list?.split(',') ?? [])
      .map((phrase) => phrase.trim().replace(/\s+/g, ' '))
      .filter(Boolean)
      .sort((a, b) => b.length - a.length);
    const either = (unspaced: boolean): string =>
      phrases
        .filter((phrase) => UNSPACED.test(phrase) === unspaced)
        .map(phrasePattern)
        .join('|') || '(?!)';
    this.#pattern = new RegExp(`(?<!${LETTER})(?:${either(false)})(?!${LETTER})|${either(true)}`, 'g');
    return this.#pattern;
  }

  has(normalised: string): boolean {
    return normalised.search(this.#compiled) >= 0;
  }

  spans(normalised: string): Span[] {
    const pattern = this.#compiled;
    const spans: Span[] = [];
    pattern.lastIndex = 0;
    for (let match = pattern.exec(normalised); match; match = pattern.exec(normalised)) {
      spans.push({ start: match.index, end: pattern.lastIndex });
      if (match[0] === '') pattern.lastIndex++;
    }
    return spans;
  }
}
