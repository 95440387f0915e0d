import { isatty } from 'node:tty';
import { problemText } from '../../shared/problem.ts';
import type { Mismatch } from '../../shared/routines/routines.ts';
import type { BodyOf, LiveUpdate, ShownEvent } from '../../shared/sessions/events.ts';
import type { SessionSummary } from '../../shared/sessions/summary.ts';
import type { Task } from '../../shared/tasks/tasks.ts';
import type { Core } from '../core.ts';
import type { Running, StartOptions } from '../queue/runner.ts';
import { busyText } from '../queue/start-order.ts';
import { blobPath } from '../store/blob-files.ts';
import { DesktopBusy } from '../util/desktop-busy.ts';
import { sleep } from '../util/waiting.ts';
import { replayAnswers } from './answer-source.ts';
import { Answering } from './answering.ts';
import { EXIT } from './command.ts';
import { InputPause } from './input-pause.ts';
import { memoryOffers } from './library.ts';
import { Narrator } from './narrator.ts';
import { print, printJson, warn } from './output.ts';
import { StatusLine } from './status-line.ts';

const BUSY_RETRY_MS = 250;

export interface AttendOptions {
  json: boolean;
  /** For a session that is being continued. */
  summary?: SessionSummary;
}

/** Runs a task with the terminal, or a program, in the person's place. Gives the exit code. */
export async function attend(core: Core, task: Task, { json, summary }: AttendOptions): Promise<number> {
  const { runner } = core;
  const narrator = new Narrator(summary);
  const source = task.options.routine && (() => replayAnswers(json));
  const answering = new Answering(json, () => runner.get(task.id)?.run.controls, source);
  const inputPause = new InputPause();
  const statusLine = new StatusLine();
  let endSeen = false;
  let unapplied = false;

  function onEvent(event: ShownEvent): void {
    statusLine.clear();
    const words = narrator.tell(event);
    if (event.type === 'approval_requested') answering.prepare();
    if (json) printJson(event);
    else if (words !== undefined) print(words);
    if (event.type === 'routine_mismatch' && !json) print(picturePaths(core, event));
    if (event.type === 'approval_requested') void answering.request(event, narrator.card(event));
    if (event.type === 'question_asked') void answering.question();
    if (event.type === 'paused' && event.reason === 'input') inputPause.offerResume();
    if (event.type === 'files_changed') unapplied = !!event.unapplied;
    endSeen ||= event.type === 'session_ended';
  }

  const onLive = json ? undefined : (update: LiveUpdate): void => statusLine.show(update);

  const interrupted = new AbortController();
  const interrupt = (): void => {
    interrupted.abort();
    runner.get(task.id)?.run.stop();
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, interrupt);
  // With nobody reading, nobody is watching either.
  process.stdout.on('error', interrupt);
  // “deskhand stop” also ends a command that still waits for its display.
  const stopListening = core.store.listen('halt', interrupt);

  const { timeoutSeconds } = task.options;
  const tooLate = timeoutSeconds ? [AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000))] : [];
  const signal = AbortSignal.any([interrupted.signal, ...tooLate]);
  const present = !json && isatty(0);
  const attendance = {
    resumes: false,
    answersQuestions: present,
    takesOver: present && task.options.desktop.type === 'display',
  };
  try {
    const running = await startWhenFree(core, task, { attendance, signal, onEvent, onLive });
    if (present) inputPause.watch(running);
    const ended = await running.ended;
    // The end could not be recorded, but whoever reads along must still learn of it.
    if (!endSeen) onEvent({ ...ended, session: task.id, seq: 0, at: Date.now() });
    if (json && ended.problem) warn(problemText(ended.problem));
    if (!json) for (const line of await memoryOffers(core.store, task.id)) print(line);
    const code = exitCode(ended, task.options.check ?? false);
    return code === EXIT.done && unapplied ? EXIT.limit : code;
  } catch (error) {
    if (!signal.aborted) throw error;
    warn(
      interrupted.signal.aborted
        ? 'Interrupted before the task began.'
        : 'The time ran out before the task could begin.',
    );
    return interrupted.signal.aborted ? EXIT.interrupted : EXIT.limit;
  } finally {
    stopListening();
    answering.close();
  }
}

function picturePaths({ store }: Core, { expectedPicture, actualPicture }: Mismatch): string {
  const pictures = Object.entries({ 'Then:': expectedPicture, 'Now: ': actualPicture });
  return pictures
    .flatMap(([when, picture]) => (picture ? `  ${when}     ${blobPath(store.folder, picture.hash)}` : []))
    .join('\n');
}

async function startWhenFree({ runner }: Core, task: Task, options: StartOptions): Promise<Running> {
  for (let tries = 0; ; tries++) {
    try {
      return await runner.start(task, options);
    } catch (error) {
      if (!(error instanceof DesktopBusy)) throw error;
      if (tries === 0) warn(`${busyText(task.options.desktop)} with another task. Waiting for it.`);
      await sleep(BUSY_RETRY_MS, options.signal);
    }
  }
}

function exitCode({ status, problem, check }: BodyOf<'session_ended'>, isCheck: boolean): number {
  if (status === 'stopped') return EXIT.interrupted;
  if (status === 'limit') return EXIT.limit;
  if (problem) return EXIT.failed;
  if (isCheck) return status === 'done' && check?.passed ? EXIT.done : EXIT.checkFailed;
  return status === 'done' ? EXIT.done : EXIT.failed;
}
