import { fold } from '../../shared/folding.ts';
import { type Flag, type RoutineStep, SLOT } from '../../shared/routines/routines.ts';
import { replaceWords, textsOf } from '../../shared/routines/texts.ts';
import { SECRET_PLACEHOLDER } from '../../shared/secrets.ts';
import { shorten } from '../../shared/text.ts';

/** What was known when a step was taken. */
export interface Sources {
  /** All that the person said, but for their replies. */
  said: string;
  /** Their replies to Claude's questions, which were about that run. */
  replied: string;
  /** The pages, files and output that Claude had read. */
  read: string;
  /** What Claude itself had put in by then. */
  written: string;
  /** Whether a screenshot could have shown Claude anything. */
  sawScreen: boolean;
}

export type Suspect = Omit<Flag, 'id' | 'steps'>;

const WORD = /[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_.,@+'’:-]*[\p{L}\p{M}\p{N}])?/gu;
const FIGURE = /^(\d[\d,]*[.,]\d\d|\d{4}-\d\d(-\d\d)?|\d{1,2}[.-]\d{1,2}[.-]\d{2,4})$/;
/** An amount, a reference such as INV-2041, or an email address. A power of ten is more likely Claude's own. */
const PARTICULAR = /^(?!10+$)((\p{Lu}+-?)?(?=(\D*\d){3})\d[\d.,-]*|[^@]+@[^@]+\.\p{L}+)$/u;
/** Numbers that say how a command is to work. */
const SETTING = /(?<=\s-\w+\s|\b(chmod|umask|sleep|timeout|exit)\s)\d+(?![\w.,-])/g;
const SPECIFIC = /\p{N}|^\p{Lu}|[.@]/u;
const ROW = /^(table cell|list item|tree item|icon|table row)$/;
const RANKING =
  /\b(newest|latest|oldest|earliest|cheapest|largest|biggest|smallest|highest|lowest|unread|overdue|unpaid|recent|whichever|(first|last|top) (row|item|entry|result|message|e?mail|file|order|invoice|one))\b/;
const MOST_RUNS = 2;

function has(within: string, text: string): boolean {
  const wanted = fold(text).replace(/\s+/g, ' ').trim();
  return wanted === '' || (within.includes(wanted) && replaceWords(within, wanted, '') !== within);
}

/** Sources as they are searched. */
export const searchable = (text: string): string => fold(text).replace(/\s+/g, ' ');

/** Slots and secrets are nobody's reading. They are masked at their own length, so that places hold. */
const masked = (text: string): string =>
  [SLOT, SECRET_PLACEHOLDER].reduce(
    (rest, pattern) => rest.replace(pattern, (slot) => '\0'.repeat(slot.length)),
    text,
  );

function nameFrom(label: string, fallback: string): string {
  const words =
    masked(label)
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  return [...words.slice(0, 3).join('-')].slice(0, 30).join('') || fallback;
}

function valueSuspect(text: string, sources: Sources, name: string): Suspect {
  const quote = `“${shorten(text, 60)}”`;
  const reason = has(sources.replied, text)
    ? `You gave ${quote} when Claude asked, so it may be different next time.`
    : has(sources.read, text)
      ? `Claude read ${quote} during the task, so it may be different next time.`
      : `${quote} did not come from you. Claude may have taken it from the screen.`;
  return {
    kind: 'value',
    text,
    reason,
    suggestedName: name,
    resolutions: ['value', 'ask', 'keep'],
  };
}

/** Claude reads screenshots too, and leaves no trace of that. So whatever the person did not say is suspect. */
function inTypedText(text: string, { said }: Sources): string[] {
  return masked(text)
    .split('\0')
    .flatMap((part) => {
      if (has(said, part)) return [];
      const runs: { start: number; end: number }[] = [];
      let last = 0;
      for (const { 0: word, index } of part.matchAll(WORD)) {
        const end = index + word.length;
        const open = runs.at(-1);
        if (!has(said, word)) {
          // A tab or a line break may lead to another field.
          if (open?.end === last && !/[\t\n]/.test(part.slice(last, index))) open.end = end;
          else runs.push({ start: index, end });
        }
        last = end;
      }
      const whole = runs.length > MOST_RUNS && !part.includes('\t');
      return whole
        ? [part.slice(runs[0]?.start, runs.at(-1)?.end)]
        : runs.map(({ start, end }) => part.slice(start, end));
    });
}

/** Most of a command or a file is Claude's own making. Only figures, and particular things that it learnt, are suspect. */
function inCode(text: string, { said, replied, read, written, sawScreen }: Sources): string[] {
  const words =
    masked(text)
      .replace(SETTING, (number) => (has(`${read} ${replied}`, number) ? number : ' '))
      .replace(/\w+:\/\/[^/\s]*|(?<=^|\s)-\S*|\/dev\/null|\d?>&\d/g, ' ')
      .match(WORD) ?? [];
  return words.filter((word) => {
    if (word.length < 2 || has(said, word)) return false;
    if (FIGURE.test(word)) return true;
    const learnt = SPECIFIC.test(word) && (has(read, word) || has(replied, word));
    return (learnt || (sawScreen && PARTICULAR.test(word))) && !has(written, word);
  });
}

function choiceIn(step: RoutineStep, sources: Sources): Suspect[] {
  if (step.type !== 'page_click' && (step.type !== 'pointer' || /scroll|move/.test(step.gesture))) return [];
  const [said, written] = [`${sources.said} ${sources.replied}`, sources.written];
  const { name, role, readable, appearance, editable, place } = step.target;
  const row = step.type === 'page_click' ? step.listed?.row : undefined;
  const ranked = RANKING.test(said);
  const suspect = (text: string, what: string): Suspect[] => [
    {
      kind: 'choice',
      text,
      reason: `Claude chose ${what} from what was on the screen, and another may be right next time.`,
      suggestedName: row ? 'row' : 'choice',
      resolutions: text && !text.includes('{{') ? ['value', 'ask', 'keep'] : ['ask', 'keep'],
    },
  ];
  // A row has more words than the person would use for it.
  const isMeant = (text: string): boolean =>
    (masked(text).match(WORD) ?? []).some((word) => word.length > 3 && has(said, word));
  if (row) return isMeant(row) && !ranked ? [] : suspect(row, `the row “${shorten(row, 60)}”`);
  if (editable || place) return [];
  if (!readable) return ranked && !appearance?.plain ? suspect('', 'this spot') : [];
  const byPlace = step.type === 'page_click' && /:(nth|first|last)-|nth=/.test(step.selector ?? '');
  if (appearance?.decisive || (byPlace && ranked))
    return ranked ? suspect('', `one of several like “${shorten(name, 60)}”`) : [];
  if (has(said, masked(name).replaceAll('\0', '')) || has(written, name)) return [];
  const isData =
    ROW.test(role) || (/link|radio|check box|static|paragraph|menu item/.test(role) && /\p{N}/u.test(name));
  const isCell = /^[A-Z]{1,3}\d+$/.test(name);
  return (isData && !isCell) || (ranked && /^(link|radio button)$/.test(role))
    ? suspect(name, `“${shorten(name, 60)}”`)
    : [];
}

/** The values and the choice in a step that may have come from the screen. */
export function suspectsIn(step: RoutineStep, sources: Sources): Suspect[] {
  if (step.type === 'ask') return [];
  const typed = step.type === 'type' || step.type === 'page_type';
  const inField = typed && (!step.target.place || step.target.place === 'search');
  const inputs = step.type === 'command' ? [step.command] : textsOf(step, 'input');
  const texts = new Set(inputs.flatMap((text) => (inField ? inTypedText : inCode)(text, sources)));
  const name = typed ? nameFrom(step.target.name, 'text') : 'value';
  return [...[...texts].map((text) => valueSuspect(text, sources, name)), ...choiceIn(step, sources)];
}
