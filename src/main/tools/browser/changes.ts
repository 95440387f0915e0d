import { diffArrays } from 'diff';
import { counted, shorten } from '../../../shared/text.ts';
import { sharedEdges } from '../editor/lines.ts';
import { excerpt } from './content.ts';

const START_LENGTH = 4000;
/** A menu shorter than this is not worth leaving out. */
const LONG_MENU = 600;
const CHANGES_LENGTH = 3000;
const MOST_GONE = 4;
const LONG_LINE = 160;
/** The words that are kept on each side of a change in a long line. */
const AROUND = 3;
const MOST_EDITS = 400;

const REF = /\[e(\d+) /g;
const TOKEN = /\[e\d+ [^\]]{0,400}\]|\S+/g;

const bare = (line: string): string => line.replace(REF, '[');
const refsIn = (line: string): number[] => [...line.matchAll(REF)].map(([, ref]) => Number(ref));
const offsetOf = (lines: string[], index: number): number =>
  lines.slice(0, index).reduce((sum, line) => sum + line.length + 1, 0);

const ADDRESSED_LINK = /(\[(?:e\d+ )?link "[^"]+") (?:\/|https?:)[^\s\]]*(\]| )/g;
const unaddressed = (line: string): string => line.replace(ADDRESSED_LINK, '$1$2');

/**
 * The start of a page. Links that stand as they did on the last page come without their addresses. On a long page, the
 * menus that the last one began with too are left out.
 */
export function pageStart(lines: string[], earlier: string[] = []): string {
  const text = lines.join('\n');
  const gist = (line: string): string => unaddressed(bare(line));
  const known = new Set(earlier.map(gist));
  const from = (offset: number): string =>
    excerpt(text, offset, START_LENGTH).replace(/^.*$/gm, (line) =>
      known.has(gist(line)) ? unaddressed(line) : line,
    );
  const [shared] = sharedEdges(earlier.map(gist), lines.map(gist));
  const offset = offsetOf(lines, shared);
  if (text.length <= START_LENGTH || offset < LONG_MENU || shared === lines.length) return from(0);
  return `[It begins as the last page did. From offset ${offset}:]\n${from(offset)}`;
}

/** The refs of each line that can be told from all others: by its own words, or else by its neighbours. */
function refsByPlace(lines: string[]): Map<string, number[]> {
  const bared = lines.map(bare);
  const counts = (keys: string[]): Map<string, number> => {
    const found = new Map<string, number>();
    for (const key of keys) found.set(key, (found.get(key) ?? 0) + 1);
    return found;
  };
  const own = counts(bared);
  const places = bared.map((line, index) =>
    own.get(line) === 1 && /[\p{L}\p{N}]/u.test(line.replace(/\[[^\]]*\]/g, ''))
      ? line
      : [bared[index - 1], line, bared[index + 1]].join('\n'),
  );
  const alike = counts(places);
  return new Map(
    places.flatMap((place, index) => (alike.get(place) === 1 ? [[place, refsIn(lines[index] ?? '')]] : [])),
  );
}

/**
 * Pages draw the same controls anew, and hand a row's elements on to another row. `successors` leads from each old ref
 * to the one that has its place now. `shifted` are refs that are still there, but in another's place.
 */
export function followRefs(
  before: string[],
  after: string[],
): { successors: [number, number][]; shifted: number[] } {
  const [old, now] = [new Set(before.flatMap(refsIn)), new Set(after.flatMap(refsIn))];
  const places = refsByPlace(after);
  const successors = [...refsByPlace(before)].flatMap(([place, refs]) =>
    refs.flatMap((ref, index): [number, number][] => {
      const next = places.get(place)?.[index];
      return next === undefined || next === ref ? [] : [[ref, next]];
    }),
  );
  return {
    successors,
    shifted: [...new Set(successors.flat())].filter((ref) => old.has(ref) && now.has(ref)),
  };
}

const tokensIn = (line: string): string[] =>
  line.replace(/( = ".{150}).{100,}?(.{50}"[^"\]]*\])/g, '$1 … $2').match(TOKEN) ?? [];

/** Of a long line that was there before in part, only what differs. `lost` is what it no longer has, if it only shrank. */
function altered(line: string, was = ''): { text: string; lost?: string } {
  const [tokens, old] = [tokensIn(line), tokensIn(was)];
  const [head, tail] = sharedEdges(old.map(bare), tokens.map(bare));
  const lost = old.slice(head, old.length - tail).join(' ');
  if (head + tail === tokens.length && refsIn(lost).length > 0) return { text: '', lost };
  if (line.length <= LONG_LINE) return { text: line };
  const [from, to] = [Math.max(0, head - AROUND), tokens.length - Math.max(0, tail - AROUND)];
  // A row is known by its first words.
  const start =
    from > AROUND ? [...tokens.slice(0, AROUND), '…', ...tokens.slice(from, to)] : tokens.slice(0, to);
  return { text: [...start, ...(to < tokens.length ? ['…'] : [])].join(' ') };
}

interface Hunk {
  /** Where it starts among the new lines. */
  at: number;
  added: string[];
  removed: string[];
}

/** Where so much differs that matching the lines up would take long. */
function roughHunks(before: string[], after: string[]): Hunk[] {
  const [old, now] = [new Set(before.map(bare)), new Set(after.map(bare))];
  const hunks: Hunk[] = [];
  for (const [at, line] of after.entries()) {
    if (old.has(bare(line))) continue;
    const last = hunks.at(-1);
    if (last && last.at + last.added.length === at) last.added.push(line);
    else hunks.push({ at, added: [line], removed: [] });
  }
  return [...hunks, { at: 0, added: [], removed: before.filter((line) => !now.has(bare(line))) }];
}

function hunksOf(before: string[], after: string[]): Hunk[] {
  const [old, now] = [before.map(bare), after.map(bare)];
  const [head, tail] = sharedEdges(old, now);
  const middle = (lines: string[]): string[] => lines.slice(head, lines.length - tail);
  const parts = diffArrays(middle(old), middle(now), { maxEditLength: MOST_EDITS });
  if (!parts) return roughHunks(before, after);
  const hunks: Hunk[] = [];
  let [from, at] = [head, head];
  let open: Hunk | undefined;
  for (const { added, removed, count } of parts) {
    open = added || removed ? (open ?? { at, added: [], removed: [] }) : undefined;
    if (open && open !== hunks.at(-1)) hunks.push(open);
    if (added) open?.added.push(...after.slice(at, at + count));
    if (removed) open?.removed.push(...before.slice(from, from + count));
    if (!added) from += count;
    if (!removed) at += count;
  }
  return hunks;
}

/** New and altered lines after a “+”, and briefly those that have gone after a “-”. Empty when there are none. */
export function changesBetween(before: string[], after: string[], isCut = false): string {
  // Where the reading was cut off, the end moves with every change above it.
  const hunks = hunksOf(before, after).filter(
    ({ at, added, removed }) =>
      !(isCut && at + added.length === after.length && added.length * removed.length === 0),
  );
  const told: string[] = [];
  const gone: string[] = [];
  const [lines, refs] = [new Set(after.map(bare)), new Set(after.flatMap(refsIn))];
  let room = CHANGES_LENGTH;
  for (const [number, { at, added, removed }] of hunks.entries()) {
    const isPaired = added.length === removed.length;
    if (!isPaired)
      gone.push(
        ...removed.filter(
          (line) =>
            added.length === 0 || !(lines.has(bare(line)) || refsIn(line).some((ref) => refs.has(ref))),
        ),
      );
    // A message at the foot of a page matters more than the end of a long list above it.
    const kept = Math.min(room / 2, (hunks.length - number - 1) * LONG_LINE);
    for (const [index, line] of added.entries()) {
      const { text, lost } = altered(line, isPaired ? removed[index] : undefined);
      const share = Math.floor(room - kept);
      if (lost) gone.push(lost);
      else if (text.length > share) {
        if (share > LONG_LINE) told.push(`+ ${shorten(text, share)}`);
        if (share > LONG_LINE) room = kept;
        if (!told.at(-1)?.startsWith('[More'))
          told.push(`[More has changed: read from offset ${offsetOf(after, at + index)}.]`);
        break;
      } else {
        // A bare number means nothing without what it stands under.
        const under = added.length === 1 && !/\p{L}/u.test(line) && after[at - 1];
        told.push(`+ ${text}${under ? ` (under “${shorten(bare(under), 60)}”)` : ''}`);
        room -= text.length + 3;
      }
    }
  }
  told.push(...gone.slice(0, MOST_GONE).map((line) => `- ${shorten(bare(line), 80)}`));
  if (gone.length > MOST_GONE) told.push(`- and ${counted(gone.length - MOST_GONE, 'more line')}`);
  return told.join('\n');
}
