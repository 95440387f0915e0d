import { randomUUID } from 'node:crypto';
import type { Answer } from '../../shared/actions/verdicts.ts';
import { Failure, type Problem } from '../../shared/problem.ts';
import type { BodyOf, PauseReason } from '../../shared/sessions/events.ts';
import { unlessAborted } from '../util/waiting.ts';
import { Ending } from './ending.ts';
import type { SessionLog } from './session-log.ts';

/** Who is there for a running task. */
export interface Attendance {
  /** Whether someone can end a pause. If not, whatever would pause the task ends it, resumably. */
  resumes: boolean;
  answersQuestions: boolean;
  takesOver: boolean;
}

export type ApprovalRequest = Omit<BodyOf<'approval_requested'>, 'type' | 'id'>;

/** Pauses after which the screen is no longer as the model saw it, and what the model is then told. */
const DISTURBANCES: Partial<Record<PauseReason, string>> = {
  takeover: 'The person took over the desktop for a while, and has handed it back.',
  input: 'The person used the mouse or keyboard, so the screen may have changed.',
  layout: 'The monitor layout changed.',
};

interface Waiting<Value> {
  id: string;
  resolve(value: Value): void;
}

/** Everything by which the person steers a running task, and the waits that this causes in it. */
export class Controls {
  /** How many messages the person has sent. */
  timesTold = 0;
  readonly #log: SessionLog;
  readonly #attendance: Attendance;
  readonly #ended = new AbortController();
  #undisturbed = new AbortController();
  #notTakenOver = new AbortController();
  readonly #disturbanceListeners = new Set<() => string | undefined>();
  #news = new Set<string>();
  #inbox: string[] = [];
  #pause: { reason: PauseReason; over: PromiseWithResolvers<void> } | undefined;
  /** A pause of the person's own, which outlasts a takeover. */
  #ownPause: Problem | undefined;
  #request: (Waiting<Answer> & ApprovalRequest) | undefined;
  #question: (Waiting<void> & { takeover: boolean }) | undefined;

  constructor(log: SessionLog, attendance: Attendance) {
    this.#log = log;
    this.#attendance = attendance;
    log.broken.addEventListener('abort', () => this.end(log.broken.reason), { once: true });
  }

  /** Aborts when the session is to end, for whatever reason. */
  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  /** Aborts as well when the screen stops being the agent's, until `takeNews` is called. */
  get screenSignal(): AbortSignal {
    return AbortSignal.any([this.signal, this.#undisturbed.signal]);
  }

  /** Aborts as well when the person takes over. */
  get takeoverSignal(): AbortSignal {
    return AbortSignal.any([this.signal, this.#notTakenOver.signal]);
  }

  get disturbed(): boolean {
    return this.#news.size > 0;
  }

  get hasMessages(): boolean {
    return this.#inbox.length > 0;
  }

  get pauseReason(): PauseReason | undefined {
    return this.#pause?.reason;
  }

  /** Whether an approval or a question is open. */
  get waiting(): boolean {
    return Boolean(this.#request ?? this.#question);
  }

  end(reason: unknown): void {
    this.#ended.abort(reason);
  }

  pause(reason: PauseReason, problem: Problem): void {
    if (this.signal.aborted) return;
    // The person's own input shows that they are there to resume it.
    if (!this.#attendance.resumes && reason !== 'input') {
      this.end(new Ending('limit', problem));
      return;
    }
    if (reason === 'person') this.#ownPause = problem;
    const disturbance = DISTURBANCES[reason];
    // A pause stands, unless the screen is disturbed meanwhile. Nothing replaces a takeover.
    const replaces = disturbance && this.#pause?.reason !== reason && this.#pause?.reason !== 'takeover';
    if (!this.#pause || replaces) {
      this.#pause = { reason, over: this.#pause?.over ?? Promise.withResolvers() };
      this.#log.note({ type: 'paused', reason, message: problem.cause });
    }
    if (disturbance) {
      this.#news.add(disturbance);
      this.#undisturbed.abort(new Failure(reason === 'takeover' ? 'The person took over.' : disturbance));
      if (reason === 'takeover') this.#notTakenOver.abort(this.#undisturbed.signal.reason);
      for (const listener of this.#disturbanceListeners) {
        const more = listener();
        if (more) this.#news.add(more);
      }
    }
  }

  /** Ends the step that is under way, and takes back its card. The next may start after `takeNews`. */
  withdraw(why: string): void {
    this.#undisturbed.abort(new Failure(why));
    this.#notTakenOver.abort(this.#undisturbed.signal.reason);
  }

  /** Called when the screen stops being the agent's. The model is told whatever the listener gives. */
  onDisturbance(listener: () => string | undefined): void {
    this.#disturbanceListeners.add(listener);
  }

  /** Ends a pause, or a takeover. It never answers an approval request. */
  resume(): void {
    const pause = this.#pause;
    if (!pause || this.signal.aborted) return;
    if (pause.reason === 'takeover' && this.#question?.takeover)
      this.#reply('I have handed the desktop back.');
    if (pause.reason === 'takeover' && this.#ownPause) {
      this.#pause = { ...pause, reason: 'person' };
      this.#log.note({ type: 'paused', reason: 'person', message: this.#ownPause.cause });
      return;
    }
    this.#pause = this.#ownPause = undefined;
    this.#log.note({ type: 'unpaused', waiting: this.waiting });
    pause.over.resolve();
  }

  /** Returns once the task is not paused, and says whether it had to wait. */
  async gate(): Promise<boolean> {
    const waited = Boolean(this.#pause);
    while (this.#pause) await unlessAborted(this.#pause.over.promise, this.signal);
    this.signal.throwIfAborted();
    return waited;
  }

  /** Gives false once the session is ending, when the words would no longer reach the model. */
  tell(text: string): boolean {
    if (this.signal.aborted) return false;
    if (this.#question) {
      this.#reply(text);
      return true;
    }
    this.timesTold++;
    this.#inbox.push(text);
    this.#log.note({ type: 'person_said', text });
    // Being told what to try is the way out of a stall.
    if (this.#pause?.reason === 'stall') this.resume();
    return true;
  }

  /** For words that are already in the log, and so may be waiting here too. */
  deliver(texts: readonly string[]): void {
    this.#inbox.unshift(...texts.filter((text) => !this.#inbox.includes(text)));
  }

  takeMessages(): string[] {
    return this.#inbox.splice(0);
  }

  /** What has disturbed the screen since the last call. */
  takeNews(): string[] {
    const news = [...this.#news];
    this.#news = new Set();
    if (this.#undisturbed.signal.aborted) this.#undisturbed = new AbortController();
    if (this.#notTakenOver.signal.aborted) this.#notTakenOver = new AbortController();
    return news;
  }

  /** Waits for as long as it takes. Only `answer`, with this request's id, approves it. */
  async requestApproval(request: ApprovalRequest): Promise<Answer> {
    const signal = this.screenSignal;
    signal.throwIfAborted();
    const id = randomUUID();
    const { promise, resolve } = Promise.withResolvers<Answer>();
    this.#request = { ...request, id, resolve };
    try {
      await this.#log.append({ type: 'approval_requested', id, ...request });
      const answer = await unlessAborted(promise, signal);
      await this.#log.append({ type: 'approval_answered', ...answer });
      return answer;
    } catch (error) {
      this.#request = undefined;
      await this.#log.append({ type: 'approval_withdrawn', id });
      throw error;
    }
  }

  /** Gives false when that request does not wait, or no longer does. */
  answer(answer: Answer): boolean {
    const request = this.#request;
    if (request?.id !== answer.id || this.screenSignal.aborted) return false;
    if (answer.text !== undefined && !request.editable) {
      throw new Failure('This action has no text that can be edited.', 'Approve or deny it as it is.');
    }
    const unknown = answer.keep?.find((id) => !request.changes?.rows.some((row) => row.id === id));
    if (unknown !== undefined)
      throw new Failure(`This request has no change with the id “${unknown}”.`, 'Use the ids that it lists.');
    if (answer.remember && (answer.text !== undefined || !request.offer?.scopes.includes(answer.remember))) {
      throw new Failure('This answer cannot be remembered in that way.', 'Approve it just this once.');
    }
    this.#request = undefined;
    request.resolve(answer);
    return true;
  }

  async ask(question: string, takeover: boolean, signal: AbortSignal): Promise<void> {
    if (!(takeover ? this.#attendance.takesOver : this.#attendance.answersQuestions)) {
      throw new Failure(
        takeover ? 'Nobody is there to take over.' : 'Nobody is there to answer.',
        'Go on without it if that is safe; otherwise report that you could not do the task, and why.',
      );
    }
    const id = randomUUID();
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#question = { id, resolve, takeover };
    try {
      await this.#log.append({ type: 'question_asked', id, question, takeover });
      await unlessAborted(promise, signal);
    } finally {
      if (this.#question) this.#log.note({ type: 'question_closed', id, reply: null });
      this.#question = undefined;
    }
  }

  #reply(reply: string): void {
    if (!this.#question) return;
    this.#log.note({ type: 'question_closed', id: this.#question.id, reply });
    this.#inbox.push(reply);
    this.#question.resolve();
    this.#question = undefined;
  }
}
