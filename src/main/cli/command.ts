import { type ParseArgsOptionsConfig, parseArgs } from 'node:util';
import { Failure, messageOf, problemOf } from '../../shared/problem.ts';
import { openStore, type Store } from '../store/store.ts';
import { findPaths } from '../util/paths.ts';
import { warn } from './output.ts';

export const EXIT = { done: 0, failed: 1, usage: 2, limit: 3, checkFailed: 4, interrupted: 130 } as const;

/** Takes the arguments after the command's name, and gives the exit code. */
export type Command = (args: string[]) => Promise<number>;

export class UsageError extends Failure {
  constructor(cause: string, fix = 'See “deskhand --help”.') {
    super(cause, fix);
  }
}

/** For a fault that only other arguments can put right. */
export function asUsage(error: unknown): never {
  if (!(error instanceof Failure)) throw error;
  throw new UsageError(problemOf(error).cause, problemOf(error).fix);
}

/** `names` are the positional arguments, with the optional ones in brackets. */
export function readArguments<const Options extends ParseArgsOptionsConfig>(
  args: string[],
  names: readonly string[],
  options: Options,
) {
  const parse = () => {
    try {
      return parseArgs({ args, options, allowPositionals: true });
    } catch (error) {
      if (!args.includes('--') && args.some((arg) => /^-[^=]*\s/.test(arg))) {
        throw new UsageError(
          'Text that starts with a dash is taken for an option.',
          'Put it last, with “--” before it.',
        );
      }
      throw new UsageError(`${messageOf(error).split(/\.\s|\n/)[0]}.`);
    }
  };
  const parsed = parse();
  const missing = names.slice(parsed.positionals.length).find((name) => !name.startsWith('['));
  if (missing) throw new UsageError(`${missing} is missing.`);
  const extra = parsed.positionals[names.length];
  if (extra !== undefined) {
    throw new UsageError(`“${extra}” is one argument too many.`, 'Put quotes round text that has spaces.');
  }
  return parsed;
}

export async function reportNotice(store: Store): Promise<void> {
  const notice = await store.notice();
  if (notice) warn(notice);
}

export async function withStore<T>(work: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(findPaths().data);
  try {
    await reportNotice(store);
    return await work(store);
  } finally {
    await store.close();
  }
}

/** Naming a session that does not exist is wrong usage. */
export async function findSession(store: Store, given: string): Promise<string> {
  const [first, second] = await store.sessionsStartingWith(given.trim());
  if (!first) throw new UsageError(`There is no session “${given}”.`, 'Run “deskhand history” to list them.');
  if (second && first !== given) {
    throw new UsageError(`More than one session starts with “${given}”.`, 'Give more of its id.');
  }
  return first;
}
