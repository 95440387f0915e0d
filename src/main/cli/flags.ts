import { resolve } from 'node:path';
import { z } from 'zod';
import { GatedKind, ToolKind } from '../../shared/actions/actions.ts';
import {
  DesktopName,
  type DesktopSpec,
  DisplayName,
  Network,
  type ToolPlace,
} from '../../shared/tasks/desktops.ts';
import { ApprovalMode, defaultsIn, Effort, TaskDefaults, TaskOptions } from '../../shared/tasks/tasks.ts';
import { statSync } from '../util/disk.ts';
import { UsageError } from './command.ts';
import type { ResumeFlags, RunFlags } from './task-flags.ts';

/** Checks a flag's value, if it was given. `wanted` completes "must be". */
export function checked<T>(
  name: string,
  given: unknown,
  schema: z.ZodType<T>,
  wanted?: string,
): T | undefined {
  if (given === undefined) return undefined;
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const choices = schema instanceof z.ZodEnum ? `one of ${schema.options.join(', ')}` : undefined;
  throw new UsageError(`--${name} must be ${wanted ?? choices}, not “${String(given)}”.`);
}

export function numeric(schema: z.ZodType<number, number>): z.ZodType<number> {
  return z
    .string()
    .regex(/^(\d+\.?\d*|\.\d+)$/)
    .transform(Number)
    .pipe(schema);
}

function each<T>(name: string, given: string[] | undefined, schema: z.ZodType<T>): T[] {
  const words = (given ?? []).flatMap((value) => value.split(',')).map((word) => word.trim());
  return words.flatMap((word) => checked(name, word, schema) ?? []);
}

function existing(name: string, path: string, kind: 'folder' | 'file' | 'file or folder'): string {
  const isFolder = (): boolean | undefined => {
    try {
      return statSync(path).isDirectory();
    } catch {
      return undefined;
    }
  };
  const found = isFolder();
  if (found === undefined || (kind === 'folder' && !found) || (kind === 'file' && found)) {
    throw new UsageError(`--${name} names “${path}”, and there is no such ${kind}.`, 'Check the path.');
  }
  return resolve(path);
}

/** The options with the flags that `run` and `resume` share applied. A timeout holds for one command only. */
export function withLimits(options: TaskOptions, flags: ResumeFlags): TaskOptions {
  const { model, maxSteps, maxCost, timeoutSeconds } = TaskOptions.shape;
  return {
    ...options,
    model: checked('model', flags.model, model, 'a model’s id') ?? options.model,
    effort: checked('effort', flags.effort, Effort) ?? options.effort,
    maxSteps:
      checked('max-steps', flags.maxSteps, numeric(maxSteps), 'a whole number from 1 to 1000000') ??
      options.maxSteps,
    maxCost:
      checked(
        'max-cost',
        flags.maxCost,
        numeric(maxCost),
        'an amount of dollars from above 0 to 100000, such as 2.50',
      ) ?? options.maxCost,
    timeoutSeconds: checked(
      'timeout',
      flags.timeout,
      numeric(timeoutSeconds.unwrap()),
      'a number of seconds from above 0 to 2000000',
    ),
  };
}

export function taskOptions(settings: TaskDefaults, flags: RunFlags): TaskOptions {
  const defaults = defaultsIn(settings);
  const kinds = { ...defaults.approval.kinds };
  for (const kind of each('always-ask', flags.alwaysAsk, GatedKind)) kinds[kind] = 'ask';
  for (const kind of each('block', flags.block, GatedKind)) kinds[kind] = 'block';
  const options = {
    ...defaults,
    desktop: desktopFrom(flags),
    approval: { mode: checked('ask', flags.ask, ApprovalMode) ?? defaults.approval.mode, kinds },
    reviewer: flags.reviewer === false ? false : defaults.reviewer,
    toolsOff: [...new Set([...defaults.toolsOff, ...each('without', flags.without, ToolKind)])],
    capture: checked('capture', flags.capture, TaskDefaults.shape.capture) ?? defaults.capture,
    input: checked('input', flags.input, TaskDefaults.shape.input.unwrap()) ?? defaults.input,
    workFolder: flags.workdir === undefined ? undefined : existing('workdir', flags.workdir, 'folder'),
    files: flags.file?.map((path) => existing('file', path, 'file or folder')),
    connectors: flags.connector && each('connector', flags.connector, z.string()),
    toolPlace: toolPlaceFrom(flags),
    check: flags.check,
  };
  return withLimits(options, flags);
}

function desktopFrom(flags: RunFlags): DesktopSpec {
  const { display = 'private', monitor, xauthority, network = 'on' } = flags;
  const isDisplay = display.includes(':');
  const foreign = isDisplay
    ? { network: flags.network, 'no-sandbox': flags.sandbox ? undefined : true }
    : { monitor, xauthority, tools: flags.tools, 'tool-prefix': flags.toolPrefix };
  const misplaced = Object.entries(foreign).find(([, given]) => given !== undefined)?.[0];
  if (misplaced) {
    throw new UsageError(
      `--${misplaced} is only for ${isDisplay ? 'a private desktop' : 'an X display, such as --display :1'}.`,
    );
  }
  const wanted = 'an X display such as :1, “private”, or a desktop’s name of up to 40 letters and digits';
  if (isDisplay) {
    checked('display', display, DisplayName, wanted);
    const cookie = xauthority === undefined ? undefined : existing('xauthority', xauthority, 'file');
    return { type: 'display', display, monitor, xauthority: cookie };
  }
  const domains = network.split(',').map((domain) => domain.trim());
  const listed = domains.includes('on')
    ? { mode: 'on', local: domains.filter((domain) => domain !== 'on') }
    : { mode: 'domains', domains };
  const mode = network === 'on' || network === 'off' ? { mode: network } : listed;
  const parsed = Network.safeParse(mode);
  if (!parsed.success)
    throw new UsageError(`--network must be on, off or a list of domains, not “${network}”.`);
  return {
    type: 'private',
    name: display === 'private' ? undefined : checked('display', display, DesktopName, wanted),
    network: parsed.data,
    sandbox: flags.sandbox,
  };
}

function toolPlaceFrom({ tools, toolPrefix: prefix }: RunFlags): ToolPlace | undefined {
  if (tools !== undefined && prefix !== undefined)
    throw new UsageError('Give --tools or --tool-prefix, not both.');
  const type = checked('tools', tools, z.enum(['here', 'off']));
  if (type) return { type };
  const command = checked('tool-prefix', prefix, z.string().trim().min(1).max(1000), 'a command');
  return command ? { type: 'prefix', prefix: command } : undefined;
}
