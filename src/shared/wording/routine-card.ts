import type { CardValue, Covered, RoutineCard } from '../routines/approvals.ts';
import { counted, indent, shorten, showInvisible } from '../text.ts';
import { cardTitle, coveredFacts, STILL_ASKS } from './approvals.ts';
import { RISK_LABELS } from './labels.ts';

// A routine's card, in words for a terminal.

const oneLine = (text: string): string => showInvisible(text).replaceAll('\n', '⏎');

export function coveredText(covered: Covered): string[] {
  const steps = covered.steps.flatMap(({ number, title, detail, risks }) => [
    `${String(number).padStart(3)}. ${title}  [${risks.map((risk) => RISK_LABELS[risk]).join(', ')}]`,
    ...(detail ? [indent(detail, '     | ')] : []),
  ]);
  return [...steps, ...coveredFacts(covered).map(([heading, text]) => `${heading}: ${oneLine(text)}`)];
}

export function rowsText({ batch }: RoutineCard, most: number): string[] {
  if (!batch || batch.columns.length === 0) return [];
  const cells = [batch.columns, ...batch.rows.slice(0, most)].map((row) =>
    row.map((cell) => oneLine(most === Infinity ? cell : shorten(cell, 40))),
  );
  const widths = batch.columns.map((_, at) =>
    Math.min(40, Math.max(...cells.map((row) => row[at]?.length ?? 0))),
  );
  const more = batch.count - (cells.length - 1);
  return [
    ...cells.map((row) => `  ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  ')}`.trimEnd()),
    ...(more > 0 ? [`  and ${counted(more, 'more row')}`] : []),
  ];
}

function valuesText({ values, batch, notForGood }: RoutineCard): string[] {
  if (notForGood) return [`It cannot be approved from now on. ${notForGood}`];
  const words = ({ name, text = '', isFile, varies }: CardValue): string =>
    `  ${name}: ${varies ? 'may vary' : `only “${oneLine(shorten(text, 300))}”${isFile ? ', with its present contents' : ''}`}`;
  return values.length > 0 ? [batch ? 'With “always”:' : 'Values:', ...values.map(words)] : [];
}

export const cardText = (card: RoutineCard, rows: number): string =>
  [
    `${oneLine(cardTitle(card))}?`,
    ...coveredText(card),
    `Where: ${oneLine(card.place)}`,
    ...rowsText(card, rows),
    ...valuesText(card),
    ...card.notes,
    STILL_ASKS,
  ].join('\n');
