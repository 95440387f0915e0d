import type { ParameterExpansionPart, SyntaxNode, Word, WordPart } from 'unbash';
import { ANY } from '../paths.ts';
import { HIDDEN } from './call.ts';
import { TooComplex } from './report.ts';

export interface Expander {
  home: string;
  variable(name: string): string;
  /** Judges the commands nested in a node. */
  inspect(node: SyntaxNode): void;
}

/** Marks where an unquoted expansion falls apart into several words. */
const SPLIT = '\uFDD2';
/** A web address's one “?” is often left unquoted, and could stand for one character at most. */
const BARE_ADDRESS = /^https?:\/\/[\w.:/%-]+\?[\w%=+,-][\w.%=+,-]*$/;
const MAX_ALTERNATIVES = 200;
const MAX_LENGTH = 200_000;

export const asGlob = (text: string) => text.replace(/\[[^\]]{1,64}\]|[*?]+/g, ANY);

function braces(text: string): string[] {
  const inner = text.slice(1, -1);
  if (/^\w+\.\.\w+(\.\.\d+)?$/.test(inner)) return [ANY];
  return /[{}$`'"\\~]/.test(inner) ? [HIDDEN] : inner.split(',').map(asGlob);
}

function parameter({ parameter, prefix, index, operation }: ParameterExpansionPart, from: Expander): string {
  if (prefix === '#') return ANY;
  return prefix || index || operation ? HIDDEN : from.variable(parameter);
}

function alternatives(part: WordPart, quoted: boolean, from: Expander): string[] {
  const expanded = (text: string) => [quoted ? text : asGlob(text).replace(/[ \t\n]+/g, SPLIT)];
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [part.value];
    case 'DoubleQuoted':
    case 'LocaleString':
      return [join(part.parts, from)];
  }
  from.inspect(part);
  switch (part.type) {
    case 'SimpleExpansion':
      return expanded(from.variable(part.text.slice(1)));
    case 'ParameterExpansion':
      return expanded(parameter(part, from));
    case 'Glob':
    case 'ArithmeticExpansion':
      return [ANY];
    case 'ProcessSubstitution':
      return ['/dev/fd/63'];
    case 'BraceExpansion':
      return braces(part.text);
    case 'CommandExpansion':
    case 'ExtendedGlob':
      return [HIDDEN];
  }
}

/** The text of parts that are not split into words, as between double quotes. */
export function join(parts: readonly WordPart[], from: Expander): string {
  let text = '';
  for (const part of parts) {
    const [first = '', ...others] = alternatives(part, true, from);
    text += others.length > 0 ? HIDDEN : first;
    if (text.length > MAX_LENGTH) throw new TooComplex();
  }
  return text;
}

/** What is left of a word without its expansions. */
export function literalText(parts: readonly WordPart[]): string {
  const textOf = (part: WordPart) =>
    part.type === 'DoubleQuoted' || part.type === 'LocaleString'
      ? literalText(part.parts)
      : 'value' in part
        ? part.value
        : '';
  return parts.map(textOf).join('');
}

function withHome(text: string, source: string, home: string): string {
  const match = /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(source);
  if (!match) return text;
  const [whole, name = '', user] = match;
  const folder = !user ? home : /^[a-z]/i.test(user) ? (user === 'root' ? '/root' : `/home/${user}`) : HIDDEN;
  return name + folder + text.slice(whole.length);
}

/** The value of a word on the right of an assignment. */
export function expandWhole(word: Word, from: Expander): string {
  return withHome(word.parts ? join(word.parts, from) : word.value, word.text, from.home);
}

/** The words that a program would get for this one, with markers for what cannot be known. */
export function expand(word: Word, from: Expander): string[] {
  if (BARE_ADDRESS.test(word.text) && !word.text.includes('..')) return [word.text];
  let texts = [word.parts ? '' : word.value];
  for (const part of word.parts ?? []) {
    const endings = alternatives(part, false, from);
    if (texts.length * endings.length > MAX_ALTERNATIVES) throw new TooComplex();
    texts = texts.flatMap((text) => endings.map((ending) => text + ending));
    if (texts.length * (texts[0]?.length ?? 0) > MAX_LENGTH) throw new TooComplex();
  }
  const fields = texts.flatMap((text) => withHome(text, word.text, from.home).split(SPLIT)).filter(Boolean);
  return fields.length === 0 && /["']/.test(word.text) ? [''] : fields;
}
