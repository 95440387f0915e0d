import { randomUUID } from 'node:crypto';
import { Failure, problemText } from '../../shared/problem.ts';
import type { BodyOf, ShownEvent } from '../../shared/sessions/events.ts';
import type { Task, TaskOptions } from '../../shared/tasks/tasks.ts';
import { counted } from '../../shared/text.ts';
import type { Core } from '../core.ts';
import { pauseOnInput } from '../queue/pause-on-input.ts';
import { newTaskId, type Running } from '../queue/runner.ts';
import { busyText } from '../queue/start-order.ts';
import type { Driver } from '../session/driver.ts';
import { DesktopBusy } from '../util/desktop-busy.ts';
import { inTurn } from '../util/waiting.ts';
import { ClientDriver, messagesIn, type Result } from './driver.ts';

/** The panel answers for a client's session, as it does for its own. */
const AT_THE_PANEL = { resumes: true, answersQuestions: true, takesOver: true };

const LEFT = 'The client has left.';

/** One call of the client's, while it lasts. */
export interface Call {
  signal: AbortSignal;
  onEvent(event: ShownEvent): void;
}

interface Started extends Running {
  /** Aborts once the end is recorded. */
  over: AbortSignal;
  /** The end, in words for the client. */
  result: Promise<Result>;
}

/** All that one client has Deskhand do. Its calls take turns, since they share a desktop. */
export class ClientWork {
  readonly #core: Core;
  readonly #inTurn = inTurn();
  readonly #left = new AbortController();
  readonly #cancelled = new WeakSet<Running['run']>();
  #call: Call | undefined;
  /** Once the person has stopped it, or its time is up, a client must not go on in a new session. */
  #barred: Result | undefined;
  #open: { started: Started; driver: ClientDriver } | undefined;

  constructor(core: Core) {
    this.#core = core;
  }

  /** The first call opens a session, and with it the desktop. */
  perform(options: TaskOptions, name: string, input: unknown, call: Call): Promise<Result> {
    return this.#take(call, async (signal) => {
      if (!this.#open) {
        const driver = new ClientDriver();
        const task = { text: `Work for ${options.client}`, options: { ...options, clientDrives: true } };
        this.#open = { driver, started: await this.#start(task, signal, driver.drive) };
      }
      const { started, driver } = this.#open;
      try {
        started.run.controls.signal.throwIfAborted();
        return await driver.perform({ id: randomUUID(), name, input }, signal, started.over);
      } catch (error) {
        if (!started.run.controls.signal.aborted) throw error;
        this.#open = undefined;
        return { ...(await started.result), failed: true };
      }
    });
  }

  /** Ends the session, which puts its staged changes before the person. */
  finish(summary: string, call: Call): Promise<Result> {
    return this.#take(call, async (signal) => {
      if (!this.#open) throw new Failure('Nothing has been done since the last finish.');
      const { started, driver } = this.#open;
      this.#open = undefined;
      driver.end(summary);
      return this.#see(started, signal);
    });
  }

  /** Runs a whole task or a routine as a session of its own. */
  run(task: Pick<Task, 'text' | 'options'>, call: Call): Promise<Result> {
    return this.#take(call, async (signal) => this.#see(await this.#start(task, signal), signal));
  }

  /** What would need a card stays staged, and waits in the panel. */
  async leave(): Promise<void> {
    this.#left.abort();
    const open = this.#open;
    if (open?.started.run.controls.pauseReason) stopFor(LEFT, open.started.run);
    await this.#inTurn(async () => this.#open?.driver.end(LEFT));
    await this.#open?.started.ended;
  }

  #take(call: Call, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const signal = AbortSignal.any([call.signal, this.#left.signal]);
    return this.#inTurn(async () => {
      signal.throwIfAborted();
      if (this.#barred) return this.#barred;
      this.#call = call;
      return work(signal).finally(() => {
        this.#call = undefined;
      });
    });
  }

  async #see({ run, result }: Started, cancelled: AbortSignal): Promise<Result> {
    const stop = (): void => {
      this.#cancelled.add(run);
      stopFor(this.#left.signal.aborted ? LEFT : 'The client cancelled the call.', run);
    };
    if (cancelled.aborted) stop();
    cancelled.addEventListener('abort', stop);
    return result.finally(() => cancelled.removeEventListener('abort', stop));
  }

  async #start(task: Pick<Task, 'text' | 'options'>, signal: AbortSignal, driver?: Driver): Promise<Started> {
    const { runner } = this.#core;
    const id = newTaskId();
    let unapplied = 0;
    let workFolder = '';
    const onEvent = (event: ShownEvent): void => {
      if (event.type === 'session_started') workFolder = event.workFolder;
      if (event.type === 'files_changed') unapplied = event.unapplied ?? 0;
      if (event.type === 'approval_requested' && this.#left.signal.aborted)
        stopFor(LEFT, runner.get(id)?.run);
      this.#call?.onEvent(event);
    };
    const running = await runner
      .start(
        { ...task, id, followUp: false, createdAt: Date.now() },
        { attendance: AT_THE_PANEL, signal, onEvent, driver },
      )
      .catch((error: unknown) => {
        if (!(error instanceof DesktopBusy)) throw error;
        const fix = this.#open ? 'Call finish first.' : 'Try again when that has ended.';
        throw new Failure(`${busyText(task.options.desktop)} with another task.`, fix);
      });
    void pauseOnInput(running);
    const over = new AbortController();
    const result = running.ended.then((ended) => {
      const text = endText(id, ended, workFolder, unapplied);
      const said = driver ? messagesIn(running.run) : [];
      const end: Result = { parts: [{ type: 'text', text }, ...said], failed: ended.status !== 'done' };
      if (ended.status === 'limit' || (ended.status === 'stopped' && !this.#cancelled.has(running.run)))
        this.#barred = end;
      over.abort();
      return end;
    });
    return { ...running, over: over.signal, result };
  }
}

/** The person did not stop it, so the timeline says what did. */
function stopFor(text: string, run: Running['run'] | undefined): void {
  if (!run || run.controls.signal.aborted) return;
  run.log.note({ type: 'notice', level: 'info', text });
  run.stop();
}

function endText(id: string, ended: BodyOf<'session_ended'>, workFolder: string, unapplied: number): string {
  const { status, answer, problem, outputs } = ended;
  const cause =
    status === 'stopped' ? 'The person stopped this session.' : status === 'limit' && problem?.cause;
  return [
    cause
      ? `${cause} Do not go on; Deskhand takes no more calls until this server is restarted.`
      : problem
        ? problemText(problem)
        : answer,
    outputs && `Outputs: ${JSON.stringify(outputs)}`,
    unapplied > 0 &&
      `${counted(unapplied, 'change')} to the person’s files did not take effect. They can review that with “deskhand changes ${id}”.`,
    `Session ${id} has ended. Its files are in ${workFolder}.`,
  ]
    .filter(Boolean)
    .join('\n');
}
