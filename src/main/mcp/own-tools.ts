import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { BetaToolUnion } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { z } from 'zod';
import { Failure, parseOrFail } from '../../shared/problem.ts';
import { connectorsOf } from '../../shared/routines/connector-steps.ts';
import { readable } from '../../shared/routines/step-words.ts';
import { type TaskOptions, TaskText } from '../../shared/tasks/tasks.ts';
import type { Core } from '../core.ts';
import { isCredential } from '../files/sensitive-paths.ts';
import { defineTool } from '../tools/tool.ts';
import { isInside } from '../util/paths.ts';
import type { Result } from './driver.ts';
import type { Call, ClientWork } from './work.ts';

export interface OwnTool {
  definition: BetaToolUnion;
  run(input: unknown, options: TaskOptions, call: Call): Promise<Result>;
}

function own<Input>(
  name: string,
  description: string,
  schema: z.ZodObject & z.ZodType<Input>,
  run: (input: Input, options: TaskOptions, call: Call) => Promise<Result>,
): OwnTool {
  return {
    definition: defineTool(name, description, schema),
    run: (input, options, call) =>
      run(parseOrFail<Input>(schema, input, `The input of ${name}`), options, call),
  };
}

/** A file as a value must not bring in what the work folder leaves out. */
async function withinWorkFolder(path: string, { workFolder }: TaskOptions): Promise<string> {
  const real = workFolder && (await realpath(resolve(workFolder, path)).catch(() => undefined));
  if (real && isInside(real, await realpath(workFolder)) && !isCredential(real)) return real;
  throw new Failure(
    `“${path}” is no ordinary file of the work folder.`,
    'Give one in the folder that --workdir names.',
  );
}

/** The tools that are about whole sessions. None takes an option, so none can loosen one. */
export function ownTools({ routines }: Core, work: ClientWork, hasModel: boolean): OwnTool[] {
  const finish = own(
    'finish',
    'Call this when the work on the desktop is done. The person then reviews what would overwrite or delete their files, which takes effect no sooner.',
    z.strictObject({ summary: z.string().max(10_000).describe('What was done, for the person') }),
    ({ summary }, _options, call) => work.finish(summary, call),
  );
  const list = own(
    'list_routines',
    'Lists the chores that the person has saved, with the values that each takes.',
    z.strictObject({}),
    async () => {
      const saved = (await routines.list()).map(({ name, goal, values }) => ({
        name,
        goal: readable(goal),
        values,
      }));
      return { parts: [{ type: 'text', text: JSON.stringify(saved) }], failed: false };
    },
  );
  const replay = own(
    'run_routine',
    'Replays a saved chore, and gives its outputs.',
    z.strictObject({ name: z.string(), values: z.record(z.string(), z.string()).default({}) }),
    async ({ name, values }, options, call) => {
      const routine = await routines.get(name);
      // Naming a routine must not lead out of the sandbox.
      const more = connectorsOf(routine).find((each) => !options.connectors?.includes(each));
      if (more)
        throw new Failure(
          `That routine uses the connector “${more}”.`,
          `The person can allow it by starting this server with --connector ${more}.`,
        );
      const given = { ...values };
      for (const { name: key, kind } of routine.values) {
        const paths = (kind === 'file' || kind === 'files') && values[key]?.split('\n').filter(Boolean);
        if (paths)
          given[key] = (await Promise.all(paths.map((path) => withinWorkFolder(path, options)))).join('\n');
      }
      return work.run(await routines.taskFor(routine.id, given, { options }), call);
    },
  );
  const task = own(
    'run_task',
    'Hands a whole desktop task to Deskhand’s own model, in a session of its own, and gives its answer.',
    z.strictObject({ task: TaskText }),
    ({ task: text }, options, call) => work.run({ text, options }, call),
  );
  return [finish, list, replay, ...(hasModel ? [task] : [])];
}
