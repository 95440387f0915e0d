import { Failure, problemOf } from '../../shared/problem.ts';
import { lossText } from '../../shared/wording/losses.ts';
import { openStore, type Store } from '../store/store.ts';
import { findPaths } from '../util/paths.ts';
import { warn } from './output.ts';

export const EXIT = { done: 0, failed: 1, usage: 2, limit: 3, checkFailed: 4, interrupted: 130 } as const;

export interface JsonFlag {
  json?: boolean;
}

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

/** Call it after the work, which may be what finds a loss. */
export async function reportLosses(store: Store): Promise<void> {
  const losses = await store.losses().catch(() => []);
  if (losses.length > 0) warn(`${lossText(losses)}\n  This is shown until you run “deskhand acknowledge”.`);
}

export async function withStore<T>(work: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(findPaths().data);
  try {
    return await work(store);
  } finally {
    await reportLosses(store);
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
