import { createInterface } from 'node:readline';
import { Answer } from '../../shared/actions/verdicts.ts';
import { messageOf, parseOrFail } from '../../shared/problem.ts';
import type { CardAnswer, CardValue, Covered, RoutineCard } from '../../shared/routines/approvals.ts';
import type { BodyOf } from '../../shared/sessions/events.ts';
import { counted, shorten, showInvisible } from '../../shared/text.ts';
import { cardTitle, coveredFacts, STILL_ASKS } from '../../shared/wording/approvals.ts';
import { RISK_LABELS } from '../../shared/wording/labels.ts';
import type { Core } from '../core.ts';
import { announce } from '../queue/event-command.ts';
import { serveCard } from '../queue/open-cards.ts';
import { sleep } from '../util/waiting.ts';
import { replayAnswers } from './answer-source.ts';
import { TYPE_AHEAD_MS } from './answering.ts';
import { indent, print, printJson, warn, write } from './output.ts';

const FIRST_ROWS = 10;

type Decision = CardAnswer['scope'] | 'deny';

const plainYes = ({ batch }: RoutineCard): Decision => (batch ? 'batch' : 'always');

const oneLine = (text: string): string => showInvisible(text).replaceAll('\n', '⏎');

export function coveredText(covered: Covered): string[] {
  const steps = covered.steps.flatMap(({ number, title, detail, risks }) => [
    `${String(number).padStart(3)}. ${title}  [${risks.map((risk) => RISK_LABELS[risk]).join(', ')}]`,
    ...(detail ? [indent(detail, '     | ')] : []),
  ]);
  return [...steps, ...coveredFacts(covered).map(([heading, text]) => `${heading}: ${oneLine(text)}`)];
}

function rowsText({ batch }: RoutineCard, most: number): string[] {
  if (!batch || batch.columns.length === 0) return [];
  const cells = [batch.columns, ...batch.rows.slice(0, most)].map((row) =>
    row.map((cell) => oneLine(most > FIRST_ROWS ? cell : shorten(cell, 40))),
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

const cardText = (card: RoutineCard, rows: number): string =>
  [
    `${oneLine(cardTitle(card))}?`,
    ...coveredText(card),
    `Where: ${oneLine(card.place)}`,
    ...rowsText(card, rows),
    ...valuesText(card),
    ...card.notes,
    STILL_ASKS,
  ].join('\n');

/** In the form of any other request, so that a program which answers those answers this too. */
function requestFor(card: RoutineCard): BodyOf<'approval_requested'> & { routine: RoutineCard } {
  const findings = card.steps.flatMap(({ number, title, risks }) =>
    risks.map((risk) => ({ risk, reason: `Step ${number}: ${title}.` })),
  );
  const offers = card.batch && !card.notForGood;
  return {
    ...{
      type: 'approval_requested',
      id: card.id,
      summary: cardTitle(card),
      findings,
      next: [],
      editable: false,
    },
    reason: findings[0]?.reason ?? STILL_ASKS,
    offer: offers ? { text: 'this routine from now on', scopes: ['always'] } : undefined,
    routine: card,
  };
}

function jsonDecision(line: string, card: RoutineCard): Decision | undefined {
  if (!line.trim()) return undefined;
  try {
    const given: unknown = JSON.parse(line.trim(), (_key, value) => value ?? undefined);
    const { id, decision, remember } = parseOrFail(Answer, given, 'The answer');
    if (id !== card.id) warn(`No request with the id “${id}” is waiting, so that line is ignored.`);
    else if (decision === 'deny') return 'deny';
    else if (remember === 'always' && card.notForGood) warn(card.notForGood);
    else return remember === 'always' ? remember : plainYes(card);
  } catch (error) {
    warn(error instanceof SyntaxError ? 'That line is not JSON.' : messageOf(error));
  }
  return undefined;
}

function prompt({ batch, notForGood }: RoutineCard): void {
  const more = [!notForGood && '“always”', '[n]o', 'or “rows” to see them'].filter(Boolean).join(', ');
  write(batch ? `Approve? [y]es for this batch, ${more}: ` : 'Approve from now on? [y]es or [n]o: ');
}

/** A bare Enter denies. */
function typedDecision(line: string, card: RoutineCard): Decision | undefined {
  const word = line.trim().normalize('NFKC').toLowerCase();
  if (/^y(es)?$/.test(word)) return plainYes(card);
  if (word === 'always' && !card.notForGood) return word;
  if (/^(no?)?$/.test(word)) return 'deny';
  if (word === 'rows') print(rowsText(card, Infinity).join('\n'));
  prompt(card);
  return undefined;
}

/** Shows a routine's card, here and to `deskhand pending`, and keeps the answer. Gives false unless it was approved. */
export async function askAboutRoutine(
  { routines, paths, store }: Core,
  card: RoutineCard,
  { json }: { json: boolean },
): Promise<boolean> {
  const input = replayAnswers(json);
  const { promise, resolve } = Promise.withResolvers<Decision | 'closed'>();
  let waits = true;
  function settle(decision: Decision | 'closed'): boolean {
    const first = waits;
    waits = false;
    resolve(decision);
    return first;
  }
  const request = { ...requestFor(card), at: Date.now() };
  // From elsewhere only a plain yes can be given, and the rows cannot be asked for.
  const text = cardText({ ...card, ...(card.batch && { values: [], notForGood: undefined }) }, Infinity);
  const stopServing = await serveCard(paths.data, { request, title: card.name, text }, (decision) => {
    const taken = settle(decision === 'deny' ? decision : plainYes(card));
    if (taken && !json) print(`\n${decision === 'deny' ? 'Denied' : 'Approved'} from another terminal.`);
    return taken;
  }).catch(() => undefined);
  const lines = createInterface({ input, terminal: false });
  lines.on('error', () => lines.close()).on('close', () => settle('closed'));
  if (input.readableEnded) settle('closed');
  if (json) printJson(request);
  else {
    await sleep(TYPE_AHEAD_MS);
    print(cardText(card, FIRST_ROWS));
    prompt(card);
  }
  lines.on('line', (line) => {
    const decision = (json ? jsonDecision : typedDecision)(line, card);
    if (decision) settle(decision);
  });
  if (waits)
    announce(store, request, async () => card.name).catch(() => warn('Your command for events failed.'));
  const decision = await promise;
  lines.close();
  await stopServing?.();
  if (input !== process.stdin) input.destroy();
  if (decision === 'closed' && !json) print('\nThere is no terminal, so nobody can approve.');
  if (decision === 'closed' || decision === 'deny') return false;
  await routines.approvals.approve({ card: card.id, scope: decision });
  return true;
}
