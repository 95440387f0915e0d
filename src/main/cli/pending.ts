import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { Failure } from '../../shared/problem.ts';
import type { EventOf } from '../../shared/sessions/events.ts';
import { isLive } from '../../shared/sessions/summary.ts';
import { advanceTimeline } from '../../shared/sessions/timeline.ts';
import { showInvisible } from '../../shared/text.ts';
import type { Core } from '../core.ts';
import { answerFromTerminal } from '../queue/remote-steering.ts';
import { NoPassphrase, openPassphrase } from '../secrets/passphrase.ts';
import { type JsonFlag, UsageError } from './command.ts';
import { Narrator } from './narrator.ts';
import { print, printJson, write } from './output.ts';
import { withCore } from './run.ts';

const SHORT_ID = 8;

interface Waiting {
  request: EventOf<'approval_requested'>;
  title: string;
  /** The card, in words. */
  text: string;
}

async function waitingCards({ history }: Core): Promise<Waiting[]> {
  const cards: Waiting[] = [];
  for (const { id, title, status } of await history.recentSessions()) {
    const events = isLive(status) ? await history.shownEvents(id) : [];
    const request = advanceTimeline(undefined, events)?.request;
    if (!request) continue;
    const narrator = new Narrator();
    for (const event of events) narrator.tell(event);
    const heading = `${request.id.slice(0, SHORT_ID)} · ${showInvisible(title)} · session ${id}`;
    cards.push({ request, title, text: `${heading}\n${narrator.card(request)}` });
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
    const { request, text } = await find(core, given);
    if (!(await openPassphrase(core.paths.data).isSet())) throw new NoPassphrase();
    if (!process.stdin.isTTY)
      throw new Failure('Approving needs the passphrase, typed at a terminal.', 'Over ssh, use “ssh -t”.');
    print(text);
    const answer = { id: request.id, decision: 'approve' } as const;
    if (!(await answerFromTerminal(core.paths.data, request.session, answer, await typedUnseen())))
      throw gone();
    print('Approved.');
  });
}

export function deny(given: string, { note }: { note?: string }): Promise<void> {
  return withCore(async (core) => {
    const { id, session } = (await find(core, given)).request;
    if (!(await answerFromTerminal(core.paths.data, session, { id, decision: 'deny', note }))) throw gone();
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
