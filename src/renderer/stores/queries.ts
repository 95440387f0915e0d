import { keepPreviousData, notifyManager, QueryClient, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Api, CallName } from '../../shared/ipc/contract.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { ShownEvent } from '../../shared/sessions/events.ts';
import { api, listen } from '../bridge.ts';
import { showProblem } from './messages.ts';

/* Answers of the main process, and when they are asked for again. The window's first chunk does without this file. */

type Input<Name extends CallName> = Parameters<Api[Name]>[0];
export type Answer<Name extends CallName> = Awaited<ReturnType<Api[Name]>>;

export interface Fetched<Value> {
  /** Undefined until the first answer, and after a fault. */
  value?: Value;
  /** The last answer, even after a fault. */
  last?: Value;
  problem?: Problem;
  fetching: boolean;
}

const client = new QueryClient({
  defaultOptions: { queries: { retry: false, gcTime: 0, networkMode: 'always' } },
});
notifyManager.setScheduler(queueMicrotask);

/** Asks again for whatever is on show of these calls. An answer that is on its way may be too old, and is dropped. */
export async function refresh(...names: CallName[]): Promise<void> {
  const filter = {
    predicate: ({ queryKey }: { queryKey: readonly unknown[] }) => names.some((name) => name === queryKey[0]),
  };
  await client.cancelQueries(filter);
  await client.invalidateQueries(filter);
}

/** The key starts with the name that `refresh` knows it by. With `keepsOld`, the last key's value stays meanwhile. */
export function useFetched<Value>(
  queryKey: [CallName, ...unknown[]],
  queryFn: (context: { signal: AbortSignal }) => Promise<Value>,
  { enabled = true, keepsOld = false } = {},
): Fetched<Value> {
  const placeholderData = keepsOld ? keepPreviousData : undefined;
  const { data, error, isFetching } = useQuery<Value>(
    { queryKey, queryFn, enabled, placeholderData },
    client,
  );
  return { ...(error ? { problem: problemOf(error) } : { value: data }), last: data, fetching: isFetching };
}

export function useCall<Name extends CallName>(
  name: Name,
  input?: Input<Name>,
  enabled = true,
): Fetched<Answer<Name>> {
  const call = api[name] as (input?: Input<Name>) => Promise<Answer<Name>>;
  return useFetched([name, input], () => call(input), { enabled });
}

/** For a view with no place of its own for a fault. */
export function useAnswer<Name extends CallName>(
  name: Name,
  input?: Input<Name>,
  enabled = true,
): Answer<Name> | undefined {
  const { last, problem } = useCall(name, input, enabled);
  useEffect(() => problem && showProblem(problem), [problem]);
  return last;
}

/** Tasks, commands and editors change these too. */
const LISTS: CallName[] = [
  'listConnectors',
  'listMemories',
  'listSkills',
  'listPrograms',
  'listRoutines',
  'listRoutineApprovals',
  'routineWouldAsk',
  'listRules',
  'listSecrets',
  'listUnreadablePrograms',
];
const HISTORY: CallName[] = ['findSessions', 'getHistoryOverview'];
const OUTDATED_BY: Partial<Record<ShownEvent['type'], CallName[]>> = {
  files_changed: ['canRestore', 'stagedChanges'],
  paused: ['isTakenOver'],
  unpaused: ['isTakenOver'],
  session_started: [...HISTORY, 'isTakenOver'],
  session_resumed: [...HISTORY, 'isTakenOver'],
  session_interrupted: [...HISTORY, 'isTakenOver'],
  session_ended: [...HISTORY, ...LISTS, 'isTakenOver'],
};

window.addEventListener('focus', () => refresh(...LISTS));
listen('lossesChanged', () => refresh('getLosses'));
listen('sessionsDeleted', () => refresh(...HISTORY));
// A new name or pin comes with no event.
listen('events', ({ events }) =>
  refresh(...(events.length > 0 ? events.flatMap(({ type }) => OUTDATED_BY[type] ?? []) : HISTORY)),
);
