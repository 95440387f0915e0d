import { z } from 'zod';
import { Answer } from '../actions/verdicts.ts';
import type { LiveUpdate } from '../sessions/events.ts';
import type { SessionSummary } from '../sessions/summary.ts';
import { LastingDraft, OptionChange, type QueueState, TaskOptions, TaskText } from '../tasks/tasks.ts';
import { takes } from './call.ts';

const task = z.object({ id: z.string() });
export const SessionInput = z.object({ session: z.string() });

export const taskCalls = {
  getQueue: takes(z.void()).gives<QueueState>(),
  /** Gives the task's id, which its session will have too. */
  addTask: takes(z.object({ text: TaskText, options: TaskOptions })).gives<string>(),
  editTask: takes(task.extend({ text: TaskText, options: TaskOptions })).gives(),
  /** Names every task whose editor is open. None of them starts until a later call leaves it out. */
  holdTasks: takes(z.object({ ids: z.array(z.string()) })).gives(),
  moveTask: takes(task.extend({ index: z.int().min(0) })).gives(),
  cancelTask: takes(task).gives(),
  /** Undoes a cancelling. */
  restoreTask: takes(task).gives(),
  pauseQueue: takes(z.object({ paused: z.boolean() })).gives(),
  getDrafts: takes(z.void()).gives<Record<string, LastingDraft>>(),
  /** With no draft, it forgets the one under that key. */
  keepDraft: takes(z.object({ key: z.string(), draft: LastingDraft.optional() })).gives(),

  /** Every session that is live or unsettled, and the latest ended ones. */
  getRecentSessions: takes(z.void()).gives<SessionSummary[]>(),
  /** `here` is false for a live session that a command in a terminal owns: only Stop reaches it. */
  getSession: takes(SessionInput.extend({ after: z.int().min(0) })).gives<{
    summary: SessionSummary;
    /** ShownEvents, as one text: thousands of objects are slow to clone between threads and processes. */
    eventsJson: Uint8Array;
    /** Commentary or output that is still arriving. */
    live?: LiveUpdate;
    here: boolean;
  }>(),
  /** Queues the same task afresh, and gives the new id. */
  retrySession: takes(SessionInput).gives<string>(),
  /** Takes a session that has ended out of “Needs you”. */
  dismissSession: takes(SessionInput).gives(),
  pauseSession: takes(SessionInput).gives(),
  /** Ends a pause or a takeover. An ended session is queued to go on where it stopped. */
  resumeSession: takes(SessionInput).gives(),
  stopSession: takes(SessionInput).gives(),
  /** Reaches a live session with its next request, answers its question, or queues a follow-up. */
  tellSession: takes(SessionInput.extend({ text: TaskText })).gives(),
  /** Works on live and ended sessions alike. */
  changeOptions: takes(SessionInput.extend({ change: OptionChange })).gives(),
  /** Gives false when that request no longer waits. */
  answerApproval: takes(SessionInput.extend({ answer: Answer })).gives<boolean>(),
};
