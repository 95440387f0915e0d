import { createInterface, type Interface } from 'node:readline';
import type { Readable } from 'node:stream';
import { Answer } from '../../shared/actions/verdicts.ts';
import { messageOf, parseOrFail } from '../../shared/problem.ts';
import type { EventOf } from '../../shared/sessions/events.ts';
import type { Controls } from '../session/controls.ts';
import { sleep } from '../util/waiting.ts';
import { print, warn, write } from './output.ts';

type Request = EventOf<'approval_requested'>;

/** Long enough for what was typed earlier to arrive, and be dropped, before the question shows. */
export const TYPE_AHEAD_MS = 100;

/** Reads the person's, or a program's, answers from standard input. Once that is closed, it denies. */
export class Answering {
  readonly #json: boolean;
  readonly #controls: () => Controls | undefined;
  readonly #source: () => Readable;
  #input: Readable | undefined;
  /** Opened at the first request, so that a task that never asks leaves standard input alone. */
  #lines: Interface | undefined;
  #closed = false;
  #open: { onLine(line: string): void; onClose(): void } | undefined;

  constructor(json: boolean, controls: () => Controls | undefined, source = (): Readable => process.stdin) {
    this.#source = source;
    this.#json = json;
    this.#controls = controls;
  }

  /** Call before a request is shown, so that no answer to it can have come yet. */
  prepare(): Readable {
    this.#input ??= this.#source();
    return this.#input;
  }

  async request(request: Request, card: string): Promise<void> {
    const onClose = (): void => {
      this.#answer({ id: request.id, decision: 'deny', note: undefined });
      if (!this.#json) print('     Standard input is closed, so nobody can approve.');
    };
    if (this.#json) return this.#await({ onLine: (line) => this.#readJson(line), onClose });
    this.#await(undefined);
    await sleep(TYPE_AHEAD_MS);
    print(card);
    const { offer } = request;
    if (offer) {
      const keys = offer.scopes.map((scope) => `“${scope}”`).join(' or ');
      print(`     Answer ${keys} to allow ${offer.text}.`);
    }
    const prompt = (): void => write('     Approve? [y]es, [n]o, or “no” and a note for Claude: ');
    const onLine = (line: string): void => {
      const answer = typedAnswer(line, request);
      if (answer) this.#answer(answer);
      else prompt();
    };
    if (this.#closed) return onClose();
    prompt();
    this.#await({
      onLine,
      onClose() {
        // No Enter has ended the prompt's line.
        print();
        onClose();
      },
    });
  }

  async question(): Promise<void> {
    this.#await(undefined);
    await sleep(TYPE_AHEAD_MS);
    const reply = (text: string): void => {
      this.#open = undefined;
      this.#controls()?.tell(text);
    };
    write('Your reply: ');
    this.#await({
      onLine: (line) => reply(line.trim() || '(no words)'),
      onClose: () => reply('(Nobody is there to answer.)'),
    });
  }

  close(): void {
    this.#open = undefined;
    this.#lines?.close();
  }

  #await(open: { onLine(line: string): void; onClose(): void } | undefined): void {
    this.#open = open;
    if (this.#closed) open?.onClose();
    this.#lines ??= createInterface({ input: this.prepare(), terminal: false })
      .on('line', (line) => this.#open?.onLine(line))
      .on('error', () => this.#lines?.close())
      .on('close', () => {
        this.#closed = true;
        this.#open?.onClose();
      });
  }

  #readJson(line: string): void {
    if (!line.trim()) return;
    try {
      const given: unknown = JSON.parse(line.trim(), (_key, value) => value ?? undefined);
      const answer = parseOrFail(Answer, given, 'The answer');
      if (!this.#answer(answer))
        warn(`No request with the id “${answer.id}” is waiting, so that line is ignored.`);
    } catch (error) {
      const form = '{"id":"…","decision":"approve"}';
      warn(error instanceof SyntaxError ? `That line is not JSON. Answer with ${form}.` : messageOf(error));
    }
  }

  #answer(answer: Answer): boolean {
    const taken = this.#controls()?.answer(answer) ?? false;
    if (taken) this.#open = undefined;
    return taken;
  }
}

/** Undefined for anything but a clear answer. A bare Enter denies. */
export function typedAnswer(line: string, { id, offer }: Pick<Request, 'id' | 'offer'>): Answer | undefined {
  const text = line.trim();
  const word = text.normalize('NFKC').toLowerCase();
  if (word === 'y' || word === 'yes') return { id, decision: 'approve' };
  const remember = offer?.scopes.find((scope) => scope === word);
  if (remember) return { id, decision: 'approve', remember };
  const denial = /^(?:no?\b[\s,:.;-]*(.*))?$/is.exec(text);
  return denial ? { id, decision: 'deny', note: denial[1]?.slice(0, 10_000) || undefined } : undefined;
}
