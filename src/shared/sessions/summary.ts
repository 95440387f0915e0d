import type { Problem } from '../problem.ts';
import type { TaskOptions } from '../tasks/tasks.ts';
import type { EndStatus, EventOf, ShownEvent } from './events.ts';

/** `waiting` is for an approval or a reply. */
export type SessionStatus = 'running' | 'waiting' | 'paused' | 'interrupted' | EndStatus;

/** A session at a glance. It is a fold over the session's events, plus the name and pin that the person gave. */
export interface SessionSummary {
  id: string;
  title: string;
  pinned: boolean;
  task: string;
  status: SessionStatus;
  /** When it took this status. */
  statusAt: number;
  display: string;
  workFolder: string;
  options: TaskOptions;
  startedAt: number;
  updatedAt: number;
  /** Time from each start or resumption to its end, up to `updatedAt`. */
  activeMs: number;
  steps: number;
  denials: number;
  /** In US dollars; null if a request was stored with no cost. */
  cost: number | null;
  /** Some of the cost is an estimate, which errs high. */
  estimated?: boolean;
  answer: string;
  /** Set when it ended because Deskhand could not go on, and not by Claude's own word. */
  problem?: Problem;
  /** True once it has ended in the panel short of its goal, and false once the person has dismissed that ending. */
  unsettled?: boolean;
  /** How many staged changes wait for the person. */
  unapplied?: number;
}

export type SessionLabels = Partial<Pick<SessionSummary, 'title' | 'pinned' | 'unsettled'>>;

export function isLive(status: SessionStatus): boolean {
  return status === 'running' || status === 'waiting' || status === 'paused';
}

/** Whether a session that has ended still waits for the person. Nobody was told of an interruption, wherever it ran. */
export function isUnsettled({ status, unsettled, unapplied }: SessionSummary): boolean {
  if (isLive(status)) return false;
  return unapplied ? unsettled !== false : status !== 'done' && (unsettled ?? status === 'interrupted');
}

const TITLE_LENGTH = 120;

export function titleOf(task: string): string {
  const firstLine = task.trim().split('\n', 1)[0] ?? '';
  return [...firstLine.slice(0, TITLE_LENGTH * 2).trim()].slice(0, TITLE_LENGTH).join('');
}

export function startSummary(event: EventOf<'session_started'>): SessionSummary {
  return {
    id: event.session,
    title: titleOf(event.task),
    pinned: false,
    task: event.task,
    status: 'running',
    statusAt: event.at,
    display: event.display,
    workFolder: event.workFolder,
    options: event.options,
    startedAt: event.at,
    updatedAt: event.at,
    activeMs: 0,
    steps: 0,
    denials: 0,
    cost: 0,
    answer: '',
  };
}

export function advanceSummary(summary: SessionSummary, event: ShownEvent): SessionSummary {
  const { at } = event;
  const activeMs = summary.activeMs + (isLive(summary.status) ? Math.max(0, at - summary.updatedAt) : 0);
  const next = { ...summary, ...changesFrom(summary, event), updatedAt: at, activeMs };
  return next.status === summary.status ? next : { ...next, statusAt: at };
}

function changesFrom(summary: SessionSummary, event: ShownEvent): Partial<SessionSummary> {
  switch (event.type) {
    case 'session_resumed':
      return {
        status: 'running',
        display: event.display,
        workFolder: event.workFolder || summary.workFolder,
        answer: '',
        problem: undefined,
        unsettled: undefined,
      };
    case 'options_changed':
      return { options: event.options };
    case 'files_changed':
      return { unapplied: event.unapplied };
    case 'usage':
      return {
        cost: summary.cost === null || event.cost === null ? null : summary.cost + event.cost,
        ...(event.estimated && { estimated: true }),
      };
    case 'step_proposed':
      return { steps: Math.max(summary.steps, event.step) };
    case 'step_finished':
      return event.outcome === 'denied' ? { denials: summary.denials + 1 } : {};
    case 'approval_requested':
    case 'question_asked':
      return summary.status === 'running' ? { status: 'waiting' } : {};
    case 'approval_answered':
    case 'approval_withdrawn':
    case 'question_closed':
      return summary.status === 'waiting' ? { status: 'running' } : {};
    case 'paused':
      return { status: 'paused' };
    case 'unpaused':
      return { status: event.waiting ? 'waiting' : 'running' };
    case 'session_ended':
      return { status: event.status, answer: event.answer, problem: event.problem };
    case 'session_interrupted':
      return { status: 'interrupted' };
    default:
      return {};
  }
}

/** How many ended sessions the sidebar lists. History has the rest. */
export const RECENT_SESSIONS = 30;
