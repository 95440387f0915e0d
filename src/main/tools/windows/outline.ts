import { fold } from '../../../shared/folding.ts';
import type { Point, Rect } from '../../../shared/geometry.ts';
import { counted, shorten } from '../../../shared/text.ts';
import { LONGEST_TEXT, type Shown } from '../../screen/accessibility/queries.ts';

const KINDS: Record<string, string> = {
  'push button': 'button',
  'push button menu': 'button',
  'toggle button': 'button',
  'check box': 'checkbox',
  'radio button': 'radio',
  'combo box': 'select',
  'check menu item': 'menu item',
  'radio menu item': 'menu item',
  'list item': 'item',
  'page tab': 'tab',
  'password text': 'password',
  'table cell': 'cell',
  'table column header': 'column header',
  entry: 'field',
  static: 'text',
};
const LONGEST_NAME = 80;
/** A longer value stands by itself, after the controls. */
const LONGEST_VALUE = 200;
/** More buttons than this in tool bars are only counted: they would cost more than all the rest. */
const MOST_TOOLS = 24;

/** Where to click on something, in the pixels of the model's screenshots. */
export type Locate = (bounds: Rect) => Point;

const kindOf = ({ role }: Shown): string => KINDS[role] ?? role;
const oneLine = (text: string): string => text.replace(/[\s\uFFFC]+/g, ' ').trim();
const isLong = ({ role, value = '' }: Shown): boolean =>
  !/^(static|paragraph)$/.test(role) && (value.length > LONGEST_VALUE || value.trim().includes('\n'));

function position({ bounds }: Shown, locate: Locate): string {
  const { x, y } = locate(bounds);
  return `@${x},${y}`;
}

function words(each: Shown, locate: Locate): string {
  const { role, name, value, states } = each;
  const at = position(each, locate);
  if (role === 'static') return `${oneLine(value ?? '')}${at}`;
  const label = shorten(name, LONGEST_NAME);
  const marks = [states.checked && 'on', states.selected && 'selected', states.focused && 'focused'];
  const state = [states.disabled && 'disabled', ...marks].filter(Boolean).join(', ');
  const content = isLong(each) ? ' (text below)' : value ? ` = ${JSON.stringify(value.trimEnd())}` : '';
  return `${label}${at}${content}${state && ` (${state})`}`;
}

/** One line for the columns' positions, and one for each row that holds something. */
function tableLines(cells: readonly Shown[], locate: Locate): string[] {
  const byLeft = [...Map.groupBy(cells, ({ bounds }) => bounds.x)].sort(([a], [b]) => a - b);
  const isSheet = cells.some(({ name }) => name);
  const used = byLeft.map(([, own]) => own.some(({ value }) => value));
  // A sheet also gets the first free column and row.
  const columns = byLeft.filter((_, index) => (isSheet ? index <= used.lastIndexOf(true) + 1 : used[index]));
  const heads = columns.flatMap(([, own]) => {
    const [cell] = own.toSorted((a, b) => a.bounds.width - b.bounds.width);
    return cell ? `${/[A-Z]+(?=\d+$)/.exec(cell.name) ?? ''}@${locate(cell.bounds).x}` : [];
  });
  const rows = [...Map.groupBy(cells, ({ bounds }) => bounds.y)]
    .sort(([a], [b]) => a - b)
    .map(([, own]) => own);
  const filled = rows.map((own) => own.some(({ value }) => value));
  const lines = rows.flatMap((own, index) => {
    const [first] = own.toSorted((a, b) => a.bounds.height - b.bounds.height);
    if (!first || !(filled[index] || (isSheet && index === filled.lastIndexOf(true) + 1))) return [];
    const values = columns.map(([left]) => {
      const cell = own.find(({ bounds }) => bounds.x === left);
      return oneLine(cell?.value ?? '').replaceAll('|', '\\|');
    });
    const text = values.slice(0, values.findLastIndex(Boolean) + 1).join(' | ');
    const selected = !isSheet && own.some(({ states }) => states.selected) ? ' (selected)' : '';
    return [`${/\d+$/.exec(first.name) ?? ''}@${locate(first.bounds).y}: ${text}${selected}`.trimEnd()];
  });
  if (lines.length === 0) return [];
  return [`${isSheet ? 'sheet' : 'table'}, columns @x: ${heads.join(' | ')}; rows @y:`, ...lines];
}

/** Neighbours of one kind share a line. */
function lines(shown: readonly Shown[], locate: Locate, placesText: boolean): string[] {
  const runs: Shown[][] = [];
  for (const each of shown) {
    const run = runs.at(-1);
    const last = run?.at(-1);
    const joins =
      last && kindOf(last) === kindOf(each) && last.table === each.table && each.role !== 'paragraph';
    if (joins) run?.push(each);
    else runs.push([each]);
  }
  return runs.flatMap((run) => {
    const [first] = run;
    if (!first) return [];
    if (first.table && !placesText) return tableLines(run, locate);
    if (first.role === 'static' && !placesText)
      return `text: ${run.map(({ value = '' }) => oneLine(value)).join(' | ')}`;
    return `${kindOf(first)}: ${run.map((each) => words(each, locate)).join('; ')}`;
  });
}

function body(each: Shown, locate: Locate): string {
  const { value = '' } = each;
  const end = value.length >= LONGEST_TEXT ? '\n[The rest is too long to read.]' : '';
  return `\nText of the ${kindOf(each)} ${position(each, locate)}:\n${value.trimEnd()}${end}`;
}

export const holds = ({ name, value = '' }: Shown, text: string): boolean =>
  fold(`${name}\n${value}`).includes(fold(text));

/** A window's controls and words as the model gets them. With `find`, only those that hold that text. */
export function outline(all: readonly Shown[], locate: Locate, find?: string): string {
  const names = new Set(all.map(({ name }) => name));
  const shown = all.filter((each) =>
    find
      ? holds(each, find)
      : each.role !== 'canvas' && !(each.role === 'static' && names.has(oneLine(each.value ?? ''))),
  );
  const tools = shown.filter((each) => each.inToolbar && !each.inPage && kindOf(each) === 'button');
  const folded = new Set(!find && tools.length > MOST_TOOLS ? tools : []);
  const listed = shown.filter((each) => !folded.has(each));
  return [
    ...lines(listed, locate, Boolean(find)),
    ...(folded.size > 0 ? [`(${counted(folded.size, 'tool bar button')} left out: use find.)`] : []),
    ...listed.filter((each) => isLong(each) && (find || !each.table)).map((each) => body(each, locate)),
  ].join('\n');
}
