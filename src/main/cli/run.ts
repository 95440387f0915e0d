import { Failure } from '../../shared/problem.ts';
import { replayWord } from '../../shared/routines/routines.ts';
import { isLive } from '../../shared/sessions/summary.ts';
import { requireKnownTask, type TaskOptions, TaskText } from '../../shared/tasks/tasks.ts';
import { unsavedWords } from '../../shared/wording/desktops.ts';
import { type Core, openCore } from '../core.ts';
import { inspectDrops } from '../files/work/originals.ts';
import { checkWorkFolder } from '../files/work/places.ts';
import { newTaskId } from '../queue/runner.ts';
import { requireOwnRow } from '../routines/row-records.ts';
import { usedBy } from '../session/limits.ts';
import { readSettings } from '../store/settings.ts';
import { proxiedFetch } from '../util/proxy.ts';
import { asUsage, findSession, reportLosses, UsageError } from './command.ts';
import { taskOptions, withLimits } from './flags.ts';
import { warn } from './output.ts';
import { attend } from './run-in-terminal.ts';
import type { ResumeFlags, RunFlags } from './task-flags.ts';

export async function withCore<T>(work: (core: Core) => Promise<T>): Promise<T> {
  const core = await openCore({ fetch: proxiedFetch() });
  try {
    return await work(core);
  } finally {
    await reportLosses(core.store);
    await closeDesktops(core);
    await core.close();
  }
}

/** A desktop cannot outlast its command, so all that can be done about unsaved work is to say so. */
async function closeDesktops({ desktops }: Core): Promise<void> {
  for (const { key, name, usedBy } of desktops.private.list()) {
    const unsaved = usedBy ? [] : await desktops.private.closeUnlessUnsaved(key);
    if (unsaved.length > 0)
      warn(`${unsavedWords(unsaved)} It is lost, since “${name}” closes with this command.`);
  }
}

/** Resuming cannot change the work folder or the files, so bad ones are refused before there is a session. */
export async function optionsFor({ store, paths, connectors }: Core, flags: RunFlags): Promise<TaskOptions> {
  const options = taskOptions(await readSettings(store), flags);
  try {
    if (options.workFolder) checkWorkFolder(options.workFolder, paths.data);
    await inspectDrops(paths, options.files ?? []);
    for (const name of options.connectors ?? []) await (await connectors()).get(name);
  } catch (error) {
    asUsage(error);
  }
  return options;
}

function checkedText(what: string, given: string): string {
  const parsed = TaskText.safeParse(given);
  if (!parsed.success) throw new UsageError(`${what} cannot be used: ${parsed.error.issues[0]?.message}.`);
  return parsed.data;
}

export function run(given: string, flags: RunFlags): Promise<number> {
  const text = checkedText('The task', given);
  return withCore(async (core) => {
    const options = await optionsFor(core, flags);
    // A missing key fails here, and leaves no session behind.
    await core.openClient();
    const task = { id: newTaskId(), text, options, followUp: false, createdAt: Date.now() };
    return attend(core, task, { json: flags.json ?? false });
  });
}

export function resume(
  given: string,
  message: string | undefined,
  flags: ResumeFlags & { allowModel?: boolean },
): Promise<number> {
  const said = message?.trim() ? checkedText('The message', message) : '';
  return withCore(async (core) => {
    const id = await findSession(core.store, given);
    const summary = await core.store.summary(id);
    requireKnownTask(summary.options);
    await requireOwnRow(core.store, summary.options.routine, id);
    if (isLive(summary.status)) {
      throw new Failure(`Session ${id} is running now.`, `Wait for it, or run “deskhand stop ${id}” first.`);
    }
    const options = withLimits(await renewed(core, id, summary.options), flags);
    // Resuming takes the session out of the panel's queue, so a follow-up that waits there comes along.
    const queued = (await core.store.queuedTasks()).find((task) => task.id === id);
    const text = [queued?.text, said].filter(Boolean).join('\n\n');
    if (options.routine && flags.allowModel) options.routine = { ...options.routine, useModel: true };
    // A replay needs no key, unless the message is for Claude.
    const forClaude = text !== '' && !replayWord(text);
    if (options.routine?.useModel === false && forClaude) {
      throw new UsageError(
        'This replay runs without a model, so nobody could read that message.',
        'Resume it with “repeat” or “skip”, or add --allow-model to let Claude take over.',
      );
    }
    if (!options.routine || forClaude) await core.openClient();
    const task = { id, text, options, followUp: true, createdAt: Date.now() };
    return attend(core, task, { json: flags.json ?? false, summary: await core.history.summary(id) });
  });
}

/** A limit that has been used up is granted again, at the size that the session began with. */
async function renewed({ store }: Core, session: string, options: TaskOptions): Promise<TaskOptions> {
  const events = await store.events(session, { types: ['session_started', 'step_proposed', 'usage'] });
  const first = events.find((event) => event.type === 'session_started')?.options ?? options;
  const { steps, spent } = usedBy(events);
  return {
    ...options,
    maxSteps: steps < options.maxSteps ? options.maxSteps : steps + first.maxSteps,
    maxCost: spent < options.maxCost ? options.maxCost : spent + first.maxCost,
  };
}
