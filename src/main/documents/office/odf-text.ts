import {
  headingMark,
  indent,
  labelled,
  linked,
  numeral,
  PAGE_BREAK,
  paragraph,
  tableRow,
} from './content.ts';
import { child, descendants, type Element, elements, isTrue, textOf } from './xml.ts';

/** Declarations, templates, and what tracked changes have removed. */
const SKIPPED =
  /^(tracked-changes|forms|binary-data|note-citation|ruby-text|number|creator|creator-initials|date|title)$|-(decls|source)$/;
const MAX_REPEAT = 256;

const repeats = (count: string | undefined): number => Math.max(1, Math.min(MAX_REPEAT, Number(count) || 1));
export const cellsIn = (row: Element): Element[] =>
  elements(row).filter(({ name }) => name.endsWith('table-cell'));

/** Gives a function that reads what is inside an element. `sheets` are the parts that hold styles. */
export function odfReader(sheets: Element[]): (element: Element | undefined) => string {
  const named = (name: string) =>
    new Map(
      sheets.flatMap((each) => descendants(each, name)).map((each) => [each.attributes[':name'], each]),
    );
  const [styles, listStyles] = [named('style'), named('list-style')];
  const outline = sheets.flatMap((each) => descendants(each, 'outline-style'))[0];
  const counters = new Map<Element | undefined, number[]>();
  /** The lists around the paragraph being read, by their styles. */
  const lists: (Element | undefined)[] = [];
  let itemMark = '';

  function nextMark(style: Element | undefined, level: number, startAt: string | undefined): string {
    const settings = (at: number) =>
      elements(style).find(({ attributes }) => attributes[':level'] === String(at + 1))?.attributes ?? {};
    const start = (at: number): number => Number(settings(at)[':start-value'] ?? 1);
    const own = settings(level);
    const counts = counters.get(style)?.slice(0, level + 1) ?? [];
    for (let at = 0; at < level; at++) counts[at] ??= start(at);
    counts[level] = startAt ? Number(startAt) : (counts[level] ?? start(level) - 1) + 1;
    counters.set(style, counts);
    if (!own[':num-format']) return '';
    const numbers = counts.map((count, at) => numeral(count, settings(at)[':num-format'] ?? '1'));
    const shown = numbers.slice(-Number(own[':display-levels'] ?? 1)).join('.');
    return `${own[':num-prefix'] ?? ''}${shown}${own[':num-suffix'] ?? ''} `;
  }

  function breakAt(side: 'before' | 'after', { attributes }: Element): string {
    const style = styles.get(attributes[':style-name']);
    const both = [style, styles.get(style?.attributes[':parent-style-name'])];
    const set = both.flatMap((each) => elements(each)).map((each) => each.attributes[`:break-${side}`]);
    return set.find(Boolean) === 'page' ? PAGE_BREAK : '';
  }

  const inside = (element: Element | undefined): string => elements(element).map(read).join('');
  const inline = ({ children }: Element): string =>
    children
      .map((each) => (typeof each === 'string' ? each.replace(/[ \t\r\n]+/g, ' ') : readInline(each)))
      .join('');

  function readInline(element: Element): string {
    const { name, attributes } = element;
    if (name === 's') return ' '.repeat(repeats(attributes[':c']));
    if (name === 'tab') return '\t';
    if (name === 'line-break') return '\n';
    if (name === 'a') return linked(inline(element), attributes[':href']);
    if (name === 'note') return labelled('Footnote', inside(child(element, 'note-body')));
    if (name === 'ruby-text') return '';
    const block =
      ['annotation', 'soft-page-break'].includes(name) || ':anchor-type' in attributes || name === 'frame';
    return block ? read(element) : inline(element);
  }

  function read(element: Element): string {
    const { name, attributes } = element;
    switch (name) {
      case 'p':
      case 'h': {
        let mark = itemMark;
        itemMark = '';
        if (name === 'h') {
          const level = Math.min(10, Number(attributes[':outline-level']) || 1);
          const counted = lists.length === 0 && !isTrue(attributes[':is-list-header']);
          mark =
            headingMark(level) +
            (counted ? nextMark(outline, level - 1, attributes[':start-value']) : mark.trimStart());
        }
        return breakAt('before', element) + paragraph(mark, inline(element)) + breakAt('after', element);
      }
      case 'list': {
        const style = listStyles.get(attributes[':style-name']) ?? lists.at(-1);
        const continues = isTrue(attributes[':continue-numbering']) || attributes[':continue-list'];
        if (lists.length === 0 && !continues) counters.delete(style);
        lists.push(style);
        const text = inside(element);
        lists.pop();
        return text;
      }
      case 'list-item':
        // An item that only holds a deeper list has no number of its own.
        if (elements(element)[0]?.name !== 'list') {
          const level = lists.length - 1;
          itemMark = indent(level) + (nextMark(lists.at(-1), level, attributes[':start-value']) || '- ');
        }
        return inside(element);
      case 'table':
        return breakAt('before', element) + inside(element);
      case 'table-row':
        return tableRow(
          cellsIn(element).flatMap((cell) =>
            Array(repeats(cell.attributes[':number-columns-repeated'])).fill(inside(cell)),
          ),
        );
      case 'soft-page-break':
        return PAGE_BREAK;
      case 'annotation':
        return labelled('Comment', inside(element));
      case 'notes':
        return labelled('Notes', inside(element));
      case 'desc':
        return labelled('Picture', textOf(element));
      case 'frame':
        if (attributes[':class'] === 'page-number') return '';
        return attributes[':class'] === 'title'
          ? paragraph(headingMark(1), inside(element).trim())
          : inside(element);
      default:
        return SKIPPED.test(name) ? '' : inside(element);
    }
  }

  return inside;
}
