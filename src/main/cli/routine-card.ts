import { createInterface } from 'node:readline';
import { Answer } from '../../shared/actions/verdicts.ts';
import { messageOf, parseOrFail } from '../../shared/problem.ts';
import type { CardAnswer, RoutineCard } from '../../shared/routines/approvals.ts';
import { cardText, rowsText } from '../../shared/wording/routine-card.ts';
import type { Core } from '../core.ts';
import { announce } from '../queue/event-command.ts';
import { serveCard } from '../queue/open-cards.ts';
import { openCardOf, plainYes } from '../queue/routine-cards.ts';
import { sleep } from '../util/waiting.ts';
import { replayAnswers } from './answer-source.ts';
import { TYPE_AHEAD_MS } from './answering.ts';
import { print, printJson, warn, write } from './output.ts';

const FIRST_ROWS = 10;

type Decision = CardAnswer['scope'] | 'deny';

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
  const open = openCardOf(card);
  const { request } = open;
  const stopServing = await serveCard(paths.data, open, (decision) => {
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
