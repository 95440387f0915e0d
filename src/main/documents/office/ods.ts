import type { Cell, Row, Sheet } from '../model.ts';
import { cellPlacer, rounded } from './grid.ts';
import { cellsIn, odfReader } from './odf-text.ts';
import { child, descendants, type Element, elements, isTrue, type Take } from './xml.ts';

const textIn = odfReader([]);

/** `of:=SUM([.A1:.A3])` as it is typed. */
const typed = (formula: string): string =>
  formula
    .replace(/^\w+:/, '')
    .replace(
      /"[^"]*"|\[([^\]]*)\]/g,
      (whole, reference?: string) => reference?.replace(/(^|:)\./g, '$1') ?? whole,
    );

function storedIn(element: Element): Cell {
  const { attributes } = element;
  const shown = textIn({
    ...element,
    children: [...elements(element, 'p'), ...elements(element, 'h')],
  }).slice(0, -1);
  const as = (type: Cell['type'], text: string): Cell => ({ type, text, value: text });
  switch (attributes[':value-type']) {
    case 'float':
    case 'percentage':
    case 'currency': {
      const value = rounded(Number(attributes[':value']));
      return Number.isFinite(value)
        ? { type: 'number', value, text: shown.trim() || String(value) }
        : as('error', shown);
    }
    case 'date':
      return as(
        'date',
        (attributes[':date-value'] ?? shown).replace(/T00:00:00$|:00$/, '').replace('T', ' '),
      );
    case 'time': {
      const [, sign, ...parts] = /^(-?)PT(\d+)H(\d+)M(\d+)/.exec(attributes[':time-value'] ?? '') ?? [];
      const clock = parts
        .map((part) => part.padStart(2, '0'))
        .join(':')
        .replace(/:00$/, '');
      return as('date', clock ? sign + clock : shown);
    }
    case 'boolean': {
      const value = isTrue(attributes[':boolean-value']);
      return { type: 'boolean', value, text: value ? 'TRUE' : 'FALSE' };
    }
    default:
      if (!attributes[':formula']) return as('text', shown || (attributes[':string-value'] ?? ''));
      if (/^(#[A-Z/0]+[!?]?|Err:\d+)$/.test(shown)) return as('error', shown);
      return as(child(element, 'p') || attributes[':value-type'] ? 'text' : 'uncalculated', shown);
  }
}

/** Collects the rows while the content is parsed, and afterwards gives the sheets. */
export function odsCollector(name: string): { take: Take; sheets(content: Element): Sheet[] } {
  const place = cellPlacer(name);
  const tables = new Map<Element, { rows: Row[]; passed: number }>();

  const take: Take = (element, ancestors) => {
    // The ancestors are the root, the content, its body, the spreadsheet and the table.
    const [, , , kind, table] = ancestors;
    if (element.name !== 'table-row' || kind?.name !== 'spreadsheet' || !table) return false;
    if (ancestors.findLast((each) => each.name === 'table') !== table) return false;
    const state = tables.get(table) ?? { rows: [], passed: 0 };
    tables.set(table, state);
    const filled: { cell: Cell; from: number; to: number }[] = [];
    let to = 0;
    for (const each of cellsIn(element)) {
      const from = to;
      to += Number(each.attributes[':number-columns-repeated']) || 1;
      const [cell, formula] = [storedIn(each), each.attributes[':formula']];
      if (formula || cell.text)
        filled.push({ cell: formula ? { ...cell, formula: typed(formula) } : cell, from, to });
    }
    const times = Number(element.attributes[':number-rows-repeated']) || 1;
    const hidden = (element.attributes[':visibility'] ?? 'visible') !== 'visible';
    for (let time = 1; time <= times && filled.length > 0; time++) {
      const row: Row = { number: state.passed + time, cells: [], hidden };
      for (const each of filled)
        for (let column = each.from; column < each.to; column++) place(row, column, each.cell);
      state.rows.push(row);
    }
    state.passed += times;
    return true;
  };

  function sheets(content: Element): Sheet[] {
    const unseen = descendants(child(content, 'automatic-styles'), 'style')
      .filter((style) => child(style, 'table-properties')?.attributes[':display'] === 'false')
      .map(({ attributes }) => attributes[':name']);
    return elements(child(content, 'body', 'spreadsheet'), 'table').map((table) => ({
      name: table.attributes[':name'] ?? '',
      hidden: unseen.includes(table.attributes[':style-name']),
      rows: tables.get(table)?.rows ?? [],
    }));
  }
  return { take, sheets };
}
