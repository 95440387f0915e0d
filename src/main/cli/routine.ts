import { resolve } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import { rename } from '../../shared/routines/edits.ts';
import { RoutineRun, SAMPLE_ID, type SavedRoutine, takesFiles } from '../../shared/routines/routines.ts';
import { readable } from '../../shared/routines/step-words.ts';
import { counted, shorten } from '../../shared/text.ts';
import type { Core } from '../core.ts';
import { newTaskId } from '../queue/runner.ts';
import { quote } from '../util/quote.ts';
import { asUsage, EXIT, type JsonFlag, UsageError } from './command.ts';
import { checked, numeric } from './flags.ts';
import { print, printJson, warn } from './output.ts';
import { confirmed, outline, pairs, recordedFlags } from './routine-review.ts';
import { optionsFor, withCore } from './run.ts';
import { attend } from './run-in-terminal.ts';
import type { RowFlags, RunFlags } from './task-flags.ts';

type ReplayFlags = RunFlags & RowFlags & { set?: string[]; noModel?: boolean; wait?: string };

const ROW_FLAGS = ['results', 'column', 'sheet', 'dryRun', 'only', 'redo', 'markDone', 'part'] as const;

export function list(values: JsonFlag): Promise<void> {
  return withCore(async ({ routines }) => {
    for (const { id, name, goal, steps, values: named } of [...(await routines.list()), routines.sample()]) {
      const takes = named.map((value) => `${value.name}${value.default === undefined ? ' (required)' : ''}`);
      const facts = [counted(steps.length, 'step'), ...takes].join(', ');
      if (values.json) printJson({ id, name, goal, steps: steps.length, values: named });
      else print(`${name} · ${facts} · ${shorten(readable(goal), 70)}`);
    }
  });
}

export function show(name: string, values: JsonFlag): Promise<void> {
  return withCore(async ({ routines }) => {
    const found = await routines.get(name).catch(asUsage);
    if (values.json) printJson(found);
    else print(outline(found));
  });
}

async function offerUpdate({ routines }: Core, session: string): Promise<void> {
  const update = await routines.updateFrom(session).catch(() => undefined);
  if (!update) return;
  warn(
    `To update the routine with what Claude did: deskhand routine save ${session} ${quote(update.name)} --replace`,
  );
}

/** As `--set` gives them. A file's path starts from the current folder, and `files` may be set more than once. */
export function givenValues({ values }: SavedRoutine, set: string[] | undefined): Record<string, string> {
  const given = new Map<string, string>();
  for (const [key, text] of pairs('set', set)) {
    const value = values.find(({ name }) => name === key);
    const earlier = value?.kind === 'files' && given.has(key) ? `${given.get(key)}\n` : '';
    given.set(key, value && takesFiles(value) && text ? earlier + resolve(text) : text);
  }
  return Object.fromEntries(given);
}

export function run(name: string, values: ReplayFlags): Promise<number> {
  const seconds = numeric(RoutineRun.shape.waitSeconds.unwrap());
  const waitSeconds = checked('wait', values.wait, seconds, 'a number of seconds from above 0 to 3600');
  const stray = ROW_FLAGS.find((flag) => values.rows === undefined && values[flag] !== undefined);
  if (stray)
    throw new UsageError(`--${stray.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)} needs --rows.`);
  return withCore(async (core) => {
    const routine = await core.routines.get(name).catch(asUsage);
    const { id } = routine;
    // The sample is there to show an approval, and needs no network.
    const offline = values.display?.includes(':') ? {} : { network: 'off' };
    const flags = id === SAMPLE_ID ? { ask: 'risky', ...offline, ...values } : values;
    const choices = {
      options: await optionsFor(core, flags),
      useModel: values.noModel ? false : undefined,
      waitSeconds,
    };
    const given = givenValues(routine, values.set);
    const recorded = !values.display && !values.network && recordedFlags(routine);
    const suggest = (): void => {
      if (recorded) warn(`It was recorded with ${recorded}, which this run does not have.`);
    };
    if (values.rows !== undefined) {
      suggest();
      const replay = { ...choices, routine: id, values: given, useModel: !values.noModel };
      return (await import('./rows.ts')).runRows(core, { ...replay, table: resolve(values.rows) }, values);
    }
    const made = await core.routines.taskFor(id, given, choices).catch(asUsage);
    suggest();
    const task = { ...made, id: newTaskId(), followUp: false, createdAt: Date.now() };
    const code = await attend(core, task, { json: values.json ?? false });
    if (code === EXIT.done) await offerUpdate(core, task.id);
    return code;
  });
}

export function exportFile(
  name: string,
  { output, screens }: { output?: string; screens?: boolean },
): Promise<void> {
  if (!output) throw new UsageError('--output is missing.');
  return withCore(async ({ routines }) => {
    const { id } = await routines.get(name).catch(asUsage);
    await routines.exportFile(id, output, { screens });
    print(`Wrote ${output}.`);
  });
}

export function importFile(path: string, name: string | undefined, values: { yes?: boolean }): Promise<void> {
  return withCore(async ({ routines }) => {
    const read = await routines.importFile(path);
    const draft = rename(read, name ?? read.name);
    print(outline(draft));
    if (!values.yes && !(await confirmed()))
      throw new Failure('The routine was not imported.', 'Read its steps, and add --yes to keep it.');
    print(`Imported “${(await routines.save(draft)).name}”.`);
  });
}

export function remove(given: string): Promise<void> {
  return withCore(async ({ routines }) => {
    const { id, name } = await routines.get(given).catch(asUsage);
    await routines.remove(id);
    print(`Removed “${name}”.`);
  });
}
