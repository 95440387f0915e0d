import { problemText } from '../../shared/problem.ts';
import type { Mismatch } from '../../shared/routines/routines.ts';
import type { BodyOf, LiveUpdate, ShownEvent } from '../../shared/sessions/events.ts';
import type { SessionSummary } from '../../shared/sessions/summary.ts';
import type { Task } from '../../shared/tasks/tasks.ts';
import type { Core } from '../core.ts';
import { blobPath } from '../store/blob-files.ts';
import { replayAnswers } from './answer-source.ts';
import { Attendant } from './attendant.ts';
import { EXIT } from './command.ts';
import { memoryOffers } from './library.ts';
import { Narrator } from './narrator.ts';
import { print, printJson, warn } from './output.ts';
import { StatusLine } from './status-line.ts';

export interface AttendOptions {
  json: boolean;
  /** For a session that is being continued. */
  summary?: SessionSummary;
}

/** Runs a task with the terminal, or a program, in the person's place. Gives the exit code. */
export async function attend(core: Core, task: Task, { json, summary }: AttendOptions): Promise<number> {
  const narrator = new Narrator(summary);
  const attendant = new Attendant(
    core,
    task.options,
    json,
    task.options.routine && (() => replayAnswers(json)),
  );
  const { attendance, interrupted } = attendant;
  const statusLine = new StatusLine();
  let endSeen = false;
  let unapplied = false;

  function onEvent(event: ShownEvent): void {
    // A page can still cause a warning, and programs take the end for the last line.
    if (json && endSeen && event.type === 'notice') {
      warn(event.text);
      return;
    }
    statusLine.clear();
    const words = narrator.tell(event);
    attendant.see(event, narrator, () => {
      if (json) printJson(event);
      else if (words !== undefined) print(words);
    });
    if (event.type === 'routine_mismatch' && !json) print(picturePaths(core, event));
    if (event.type === 'files_changed') unapplied = !!event.unapplied;
    endSeen ||= event.type === 'session_ended';
  }

  const onLive = json ? undefined : (update: LiveUpdate): void => statusLine.show(update);
  const { timeoutSeconds } = task.options;
  const tooLate = timeoutSeconds ? [AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000))] : [];
  const signal = AbortSignal.any([interrupted, ...tooLate]);
  try {
    const running = await attendant.start(task, { attendance, signal, onEvent, onLive });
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
      interrupted.aborted
        ? 'Interrupted before the task began.'
        : 'The time ran out before the task could begin.',
    );
    return interrupted.aborted ? EXIT.interrupted : EXIT.limit;
  } finally {
    attendant.close();
  }
}

function picturePaths({ store }: Core, { expectedPicture, actualPicture }: Mismatch): string {
  const pictures = Object.entries({ 'Then:': expectedPicture, 'Now: ': actualPicture });
  return pictures
    .flatMap(([when, picture]) => (picture ? `  ${when}     ${blobPath(store.folder, picture.hash)}` : []))
    .join('\n');
}

function exitCode({ status, problem, check }: BodyOf<'session_ended'>, isCheck: boolean): number {
  if (status === 'stopped') return EXIT.interrupted;
  if (status === 'limit') return EXIT.limit;
  if (problem) return EXIT.failed;
  if (isCheck) return status === 'done' && check?.passed ? EXIT.done : EXIT.checkFailed;
  return status === 'done' ? EXIT.done : EXIT.failed;
}
