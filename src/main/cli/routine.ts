import { createInterface } from 'node:readline';
import { Failure } from '../../shared/problem.ts';
import { nameValue, removeStep, rename, resolveFlag } from '../../shared/routines/edits.ts';
import {
  type RoutineDraft,
  RoutineRun,
  SAMPLE_ID,
  type SavedRoutine,
} from '../../shared/routines/routines.ts';
import { readable, stepWords } from '../../shared/routines/step-words.ts';
import { counted, shorten, showInvisible } from '../../shared/text.ts';
import type { Core } from '../core.ts';
import { newTaskId } from '../queue/runner.ts';
import { quote } from '../util/quote.ts';
import { asUsage, EXIT, findSession, type JsonFlag, UsageError } from './command.ts';
import { checked, numeric } from './flags.ts';
import { indent, print, printJson, warn } from './output.ts';
import { optionsFor, withCore } from './run.ts';
import { attend } from './run-in-terminal.ts';
import type { RunFlags } from './task-flags.ts';

type SaveFlags = JsonFlag & { replace?: boolean } & Partial<
    Record<'value' | 'keep' | 'askClaude' | 'drop', string[]>
  >;
type ReplayFlags = RunFlags & { set?: string[]; noModel?: boolean; wait?: string };

function pairs(name: string, given: string[] = []): [string, string][] {
  return given.map((pair) => {
    const at = pair.indexOf('=');
    if (at < 1) throw new UsageError(`--${name} must be KEY=VALUE, not “${shorten(pair, 60)}”.`);
    return [pair.slice(0, at), pair.slice(at + 1)];
  });
}

function outline({ name, goal, values, steps }: RoutineDraft | SavedRoutine): string {
  const lines = steps.flatMap((step, index) => {
    const { title, detail } = stepWords(step);
    const more = detail && !title.includes(detail.replace(/\n$/, '')) ? [indent(detail, '     | ')] : [];
    return [`${String(index + 1).padStart(3)}. ${title}`, ...more];
  });
  const needs = values.map(({ name: key, default: usual, example }) =>
    usual === undefined
      ? `  --set ${key}=…  required${example ? `; it was “${shorten(example, 60)}”` : ''}`
      : `  --set ${key}=…  “${showInvisible(usual).replaceAll('\n', '↵')}” by default`,
  );
  return [
    name,
    indent(readable(goal), '> '),
    ...lines,
    ...(needs.length > 0 ? ['Values:', ...needs] : []),
  ].join('\n');
}

export function save(session: string, name: string, values: SaveFlags): Promise<void> {
  return withCore(async ({ routines, store }) => {
    let draft = rename(await routines.draftFrom(await findSession(store, session)), name);
    const { steps, flags } = draft;
    for (const number of values.drop?.flatMap((each) => each.split(',')) ?? []) {
      const step = steps[Number(number) - 1];
      if (!step)
        throw new UsageError(`--drop must be a step’s number from 1 to ${steps.length}, not “${number}”.`);
      draft = removeStep(draft, step.id);
    }
    const unknown = [...(values.keep ?? []), ...(values.askClaude ?? [])].find(
      (key) => !flags.some(({ suggestedName }) => suggestedName === key),
    );
    if (unknown)
      throw new UsageError(`Nothing is flagged as “${unknown}”.`, 'Save it without that to see what is.');
    for (const [key, part] of pairs('value', values.value)) {
      const flagged = draft.flags.find((each) => each.text === part);
      draft = flagged
        ? resolveFlag(draft, flagged.id, 'value', key)
        : nameValue(draft, { text: part, name: key });
    }
    const told: string[] = [];
    for (let [next] = draft.flags; next; [next] = draft.flags) {
      const key = next.suggestedName;
      const asked = values.keep?.includes(key) ? 'keep' : values.askClaude?.includes(key) ? 'ask' : undefined;
      const as = asked ?? next.resolutions[0] ?? 'ask';
      const now = as === 'value' ? `It is now the required value “${key}”` : 'That step now asks Claude';
      if (!asked)
        told.push(`${next.reason} ${now}; to keep it as it was, save with --replace --keep ${key}.`);
      draft = resolveFlag(draft, next.id, as);
    }
    const old = values.replace ? await routines.get(name).catch(() => undefined) : undefined;
    const saved = await routines.save({ ...draft, replaces: old?.id });
    if (values.json) printJson(saved);
    else print([`Saved: ${outline(saved)}`, ...draft.notes, ...told].join('\n'));
  });
}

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

export function run(name: string, values: ReplayFlags): Promise<number> {
  const seconds = numeric(RoutineRun.shape.waitSeconds.unwrap());
  const waitSeconds = checked('wait', values.wait, seconds, 'a number of seconds from above 0 to 3600');
  return withCore(async (core) => {
    const { id } = await core.routines.get(name).catch(asUsage);
    // The sample is there to show an approval, and needs no network.
    const offline = values.display?.includes(':') ? {} : { network: 'off' };
    const flags = id === SAMPLE_ID ? { ask: 'risky', ...offline, ...values } : values;
    const choices = {
      options: await optionsFor(core, flags),
      useModel: values.noModel ? false : undefined,
      waitSeconds,
    };
    const made = await core.routines
      .taskFor(id, Object.fromEntries(pairs('set', values.set)), choices)
      .catch(asUsage);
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

async function confirmed(): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  print('Keep this routine? [y/N]');
  for await (const line of createInterface(process.stdin)) return /^y(es)?$/i.test(line.trim());
  return false;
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
