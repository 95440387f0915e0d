import type { Problem } from '../problem.ts';
import type { LiveUpdate, ShownEvent } from '../sessions/events.ts';
import type { SessionSummary } from '../sessions/summary.ts';
import type { QueueState } from '../tasks/tasks.ts';
import { type ApplicationTopics, applicationCalls } from './application.ts';
import { approvalCalls } from './approvals.ts';
import type { Client } from './call.ts';
import { connectorCalls } from './connectors.ts';
import { type DesktopTopics, desktopCalls } from './desktops.ts';
import { type HistoryTopics, historyCalls } from './history.ts';
import { installCalls } from './installs.ts';
import { libraryCalls } from './library.ts';
import { type RoutineTopics, routineCalls } from './routines.ts';
import { type RowTopics, rowCalls } from './rows.ts';
import { setupCalls } from './setup.ts';
import { taskCalls } from './tasks.ts';

export const calls = {
  ...taskCalls,
  ...historyCalls,
  ...setupCalls,
  ...applicationCalls,
  ...approvalCalls,
  ...connectorCalls,
  ...desktopCalls,
  ...installCalls,
  ...libraryCalls,
  ...routineCalls,
  ...rowCalls,
};

export type CallName = keyof typeof calls;
export type Api = Client<typeof calls>;

/** What the main process tells the window unasked. */
export interface Topics extends DesktopTopics, HistoryTopics, ApplicationTopics, RoutineTopics, RowTopics {
  /** New events of any session, from any process, with the summaries that they changed. */
  events: { events: ShownEvent[]; summaries: SessionSummary[] };
  live: LiveUpdate;
  queue: QueueState;
}

/** Errors lose their fields on the way through the bridge, so a fault travels as a value. */
export type Reply<Value> = { ok: true; value: Value } | { ok: false; problem: Problem };

/** `window.deskhand`, as the preload provides it. */
export interface Bridge {
  call<Name extends CallName>(
    name: Name,
    input: Parameters<Api[Name]>[0],
  ): Promise<Reply<Awaited<ReturnType<Api[Name]>>>>;
  /** Gives a function that ends the subscription. */
  listen<Topic extends keyof Topics>(topic: Topic, listener: (payload: Topics[Topic]) => void): () => void;
  /** The path of a File that the person dropped. */
  pathOf(file: unknown): string;
}
