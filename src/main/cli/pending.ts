import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import type { Answer } from '../../shared/actions/verdicts.ts';
import { Failure } from '../../shared/problem.ts';
import { isLive } from '../../shared/sessions/summary.ts';
import { advanceTimeline } from '../../shared/sessions/timeline.ts';
import { indent, showInvisible } from '../../shared/text.ts';
import type { Core } from '../core.ts';
import { answerCard, type OpenCard, openCards } from '../queue/open-cards.ts';
import { answerFromTerminal } from '../queue/remote-steering.ts';
import { NoPassphrase, openPassphrase } from '../secrets/passphrase.ts';
import { type JsonFlag, UsageError } from './command.ts';
import { Narrator } from './narrator.ts';
import { print, printJson, write } from './output.ts';
import { withCore } from './run.ts';

const SHORT_ID = 8;

interface Waiting extends OpenCard {
  /** Gives false if the card no longer waits. */
  answer(given: Pick<Answer, 'decision' | 'note'>, passphrase?: string): Promise<boolean>;
}

const heading = (id: string, title: string): string => `${id.slice(0, SHORT_ID)} · ${showInvisible(title)}`;

async function waitingCards({ history, paths }: Core): Promise<Waiting[]> {
  const cards = (await openCards(paths.data)).map(
    ({ request, title, text }): Waiting => ({
      ...{ request, title, text: `${heading(request.id, title)}\n${indent(text, '     ')}` },
      answer: ({ decision }, passphrase) => answerCard(paths.data, request.id, decision, passphrase),
    }),
  );
  for (const { id, title, status } of await history.recentSessions()) {
    const events = isLive(status) ? await history.shownEvents(id) : [];
    const request = advanceTimeline(undefined, events)?.request;
    if (!request) continue;
    const narrator = new Narrator();
    for (const event of events) narrator.tell(event);
    cards.push({
      ...{ request, title, text: `${heading(request.id, title)} · session ${id}\n${narrator.card(request)}` },
      answer: (given, passphrase) =>
        answerFromTerminal(paths.data, id, { id: request.id, ...given }, passphrase),
    });
  }
  return cards;
}

async function find(core: Core, given: string): Promise<Waiting> {
  const id = given.trim().toLowerCase();
  const [found, other] = (await waitingCards(core)).filter(
    ({ request }) => id.length >= 4 && request.id.startsWith(id),
  );
  if (!found)
    throw new UsageError(`No request “${given}” is waiting.`, 'Run “deskhand pending” to list them.');
  if (other) throw new UsageError(`More than one request starts with “${given}”.`, 'Give more of its id.');
  return found;
}

const gone = (): Failure =>
  new Failure('That request no longer waits, so nothing was answered.', 'Run “deskhand pending”.');

export function pending({ json }: JsonFlag): Promise<void> {
  return withCore(async (core) => {
    const cards = await waitingCards(core);
    if (json) for (const { request, title } of cards) printJson({ ...request, title });
    else print(cards.map(({ text }) => text).join('\n\n') || 'Nothing is waiting.');
  });
}

export function approve(given: string): Promise<void> {
  return withCore(async (core) => {
    const { answer, text } = await find(core, given);
    if (!(await openPassphrase(core.paths.data).isSet())) throw new NoPassphrase();
    if (!process.stdin.isTTY)
      throw new Failure('Approving needs the passphrase, typed at a terminal.', 'Over ssh, use “ssh -t”.');
    print(text);
    if (!(await answer({ decision: 'approve' }, await typedUnseen()))) throw gone();
    print('Approved.');
  });
}

export function deny(given: string, { note }: { note?: string }): Promise<void> {
  return withCore(async (core) => {
    const { answer } = await find(core, given);
    if (!(await answer({ decision: 'deny', note }))) throw gone();
    print('Denied.');
  });
}

async function typedUnseen(): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  write('Passphrase, to approve it: ');
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  print();
  if (!value) throw new Failure('No passphrase was typed, so the request still waits.');
  return value;
}
