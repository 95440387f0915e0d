import { Failure } from '../../../shared/problem.ts';
import { SECRET_PLACEHOLDER } from '../../../shared/secrets.ts';
import { ENCODED_MARK, hiddenIn, masked } from '../../secrets/masking.ts';
import { API_KEY_MARK, type SecretSet } from '../../secrets/secret-set.ts';
import type { Splice } from './rewrite.ts';

const MARK = new RegExp(
  `${SECRET_PLACEHOLDER.source}|${ENCODED_MARK.source}|${RegExp.escape(API_KEY_MARK)}`,
  'gu',
);

/** A mark in the text that the model sees. */
interface Mask {
  at: number;
  mark: string;
  /** What the file has there: the mark itself, where it really holds that text. */
  value: string;
}

/** A file's text as the model sees it, line for line. */
export interface Shown {
  real: string;
  text: string;
  masks: Mask[];
}

export interface Unmasked {
  /** Of the file's real text. */
  splice: Splice;
  /** The secrets that would then stand in more places than before. */
  spread: string[];
  /** New marks that are written as they stand. */
  verbatim: string[];
}

const hides = ({ mark, value }: Mask): boolean => mark !== value;
/** How much longer the file is than it shows, for these masks. */
const excess = (masks: Mask[]): number =>
  masks.reduce((sum, { mark, value }) => sum + value.length - mark.length, 0);
const lineBefore = (text: string, at: number): string =>
  text
    .slice(Math.max(0, at - 200), at)
    .split(/[\r\n]/)
    .at(-1) ?? '';

export function show(real: string, secrets: SecretSet): Shown {
  const hidden = hiddenIn(real, secrets);
  const text = masked(real, hidden).toWellFormed();
  const values = new Map<number, string>();
  let shift = 0;
  for (const { start, end, placeholder } of hidden) {
    values.set(start + shift, real.slice(start, end));
    shift += placeholder.length - (end - start);
  }
  const masks = Array.from(text.matchAll(MARK), ({ 0: mark, index: at }) => ({
    at,
    mark,
    value: values.get(at) ?? mark,
  }));
  return { real, text, masks };
}

/** Turns a change to the shown text into one of the real text. Each mark that is written back gets its own value back. */
export function unmask(shown: Shown, splice: Splice, secrets: SecretSet, path: string): Unmasked {
  const { start, end, text } = splice;
  const masks = shown.masks;
  const cut = masks.find(
    (mask) => hides(mask) && [start, end].some((at) => mask.at < at && at < mask.at + mask.mark.length),
  );
  if (cut)
    throw new Failure(
      `old_str has only a part of ${cut.mark}, which hides a secret.`,
      'Take in all of it, or none.',
    );
  const earlier = masks.filter(({ at }) => at < start);
  const later = masks.filter(({ at }) => at >= end);
  const replaced = Map.groupBy(masks.slice(earlier.length, masks.length - later.length), ({ mark }) => mark);
  const everywhere = Map.groupBy(masks, ({ mark }) => mark);
  const whole = shown.text.slice(0, start) + text;
  const written = Array.from(text.matchAll(MARK), (match) => {
    const [mark, at] = [match[0], start + match.index];
    return { at, mark, value: mark, name: match[1] ?? match[3] };
  });

  const spread = new Set<string>();
  const verbatim: string[] = [];
  for (const [mark, uses] of Map.groupBy(written, (use) => use.mark)) {
    const name = uses[0]?.name;
    const sources = replaced.get(mark) ?? everywhere.get(mark) ?? [];
    const stored = secrets.infos.some((info) => info.name === name);
    if (sources.length > 0) giveValues(uses, whole, sources, shown.text, path);
    else if (stored) for (const use of uses) use.value = newValue(mark, secrets);
    const added = (test: (mask: Mask) => boolean): boolean =>
      uses.filter(test).length > (replaced.get(mark) ?? []).filter(test).length;
    if (added((mask) => !hides(mask))) verbatim.push(mark);
    if (!added(hides)) continue;
    if (!name)
      throw new Failure(`${mark} hides Deskhand’s own key, which is not copied.`, 'Leave it where it is.');
    spread.add(name);
  }

  let use = 0;
  const real = {
    ...splice,
    start: start + excess(earlier),
    end: end + excess(masks.slice(0, masks.length - later.length)),
    text: text.replace(MARK, (mark) => written[use++]?.value ?? mark),
  };
  const moved = later.map((mask) => ({ ...mask, at: mask.at + text.length - (end - start) }));
  const after = shown.real.slice(0, real.start) + real.text + shown.real.slice(real.end);
  refuseIfBared(after, [...earlier, ...written, ...moved], secrets, path);
  return { splice: real, spread: [...spread], verbatim };
}

function newValue(mark: string, { reveal }: SecretSet): string {
  if (mark.search(ENCODED_MARK) < 0) return reveal(mark);
  throw new Failure(
    `${mark} hides an encoded form of a secret, and this file does not have it.`,
    'Copy it with cp or sed, or encode the secret’s placeholder in a command.',
  );
}

/** Where one mark hides different texts, what comes before it on its line says which is meant. */
function giveValues(uses: Mask[], next: string, sources: Mask[], previous: string, path: string): void {
  const alike = (masks: Mask[]): boolean => masks.every(({ value }) => value === masks[0]?.value);
  const key = alike(sources) ? () => '' : lineBefore;
  const known = Map.groupBy(sources, ({ at }) => key(previous, at));
  for (const [before, group] of Map.groupBy(uses, ({ at }) => key(next, at))) {
    const from = known.get(before) ?? [];
    const same = alike(from);
    for (const [index, use] of group.entries()) {
      const source = same ? from[0] : from.length === group.length && from[index];
      if (!source) {
        throw new Failure(
          `${use.mark} stands for different texts in ${path}, and it is not clear which is meant.`,
          'Change those lines one at a time, with str_replace.',
        );
      }
      use.value = source.value;
    }
  }
}

/** A short line of a secret is only known by the lines around it. */
function refuseIfBared(text: string, masks: Mask[], { find }: SecretSet, path: string): void {
  const covered = new Uint8Array(text.length);
  for (const { start, end } of find(text)) covered.fill(1, start, end);
  let shift = 0;
  for (const mask of masks.filter(hides)) {
    const start = mask.at + shift;
    shift += excess([mask]);
    if (mask.value.matchAll(/\S/g).every(({ index }) => covered[start + index])) continue;
    throw new Failure(
      `After this change, what ${mask.mark} hides would show in ${path}.`,
      'Keep the lines of a secret together, or remove all of them at once.',
    );
  }
}

/** What the marks in some lines mean, where that is not the usual. */
export function masksNote({ masks }: Shown, lines: string): string {
  const seen = (test: (mask: Mask) => boolean): string[] =>
    [...new Set(masks.filter(test).map(({ mark }) => mark))].filter((mark) => lines.includes(mark));
  const verbatim = seen((mask) => !hides(mask));
  return [
    seen(hides).length > 0 &&
      '\n[Secrets are masked. Write a mask back as shown, and the file keeps what it hides.]',
    verbatim.length > 0 && `\n[The file really has the text ${verbatim.join(', ')}.]`,
  ]
    .filter(Boolean)
    .join('');
}
