import type { Readable } from 'node:stream';
import { isatty } from 'node:tty';
import type { ShownEvent } from '../../shared/sessions/events.ts';
import type { Task, TaskOptions } from '../../shared/tasks/tasks.ts';
import type { Core } from '../core.ts';
import type { Running, StartOptions } from '../queue/runner.ts';
import { busyText } from '../queue/start-order.ts';
import { startWhenFree } from '../queue/start-when-free.ts';
import type { Attendance } from '../session/controls.ts';
import { Answering } from './answering.ts';
import { InputPause } from './input-pause.ts';
import type { Narrator } from './narrator.ts';
import { warn } from './output.ts';

/** The terminal, or a program, in the person's place, for one session after another. */
export class Attendant {
  readonly attendance: Attendance;
  readonly #core: Core;
  readonly #answering: Answering;
  readonly #inputPause = new InputPause();
  readonly #interrupted = new AbortController();
  readonly #stopListening: () => void;
  #session = '';

  constructor(core: Core, { desktop }: TaskOptions, json: boolean, source?: () => Readable) {
    const present = !json && isatty(0);
    this.attendance = {
      resumes: false,
      answersQuestions: present,
      takesOver: present && desktop.type === 'display',
    };
    this.#core = core;
    this.#answering = new Answering(json, () => core.runner.get(this.#session)?.run.controls, source);
    const interrupt = (): void => {
      this.#interrupted.abort();
      core.runner.get(this.#session)?.run.stop();
    };
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, interrupt);
    // With nobody reading, nobody is watching either.
    process.stdout.on('error', interrupt);
    // “deskhand stop” also ends a command that still waits for its display.
    this.#stopListening = core.store.listen('halt', interrupt);
  }

  get interrupted(): AbortSignal {
    return this.#interrupted.signal;
  }

  async start(task: Task, options: StartOptions): Promise<Running> {
    this.#session = task.id;
    const running = await startWhenFree(this.#core.runner, task, options, () =>
      warn(`${busyText(task.options.desktop)} with another task. Waiting for it.`),
    );
    if (this.attendance.answersQuestions) this.#inputPause.watch(running);
    return running;
  }

  /** Has an event shown, and then takes the answer that it calls for. */
  see(event: ShownEvent, narrator: Narrator, show: () => void): void {
    if (event.type === 'approval_requested') this.#answering.prepare();
    show();
    if (event.type === 'approval_requested') void this.#answering.request(event, narrator.card(event));
    if (event.type === 'question_asked') void this.#answering.question();
    if (event.type === 'paused' && event.reason === 'input') this.#inputPause.offerResume();
  }

  close(): void {
    this.#stopListening();
    this.#answering.close();
  }
}
