import { create } from 'zustand';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { ShownEvent } from '../../shared/sessions/events.ts';
import { agentOf } from '../../shared/tasks/tasks.ts';
import { showInvisible } from '../../shared/text.ts';
import { STATUS_LABELS } from '../../shared/wording/labels.ts';
import { listen } from '../bridge.ts';
import { useNavigation } from './navigation.ts';

export interface UndoOffer {
  id: string;
  text: string;
  undo(): Promise<void>;
}

interface Messages {
  /** A fault with no better place to appear. It belongs to the view in which it appeared. */
  problem?: Problem;
  offers: UndoOffer[];
  /** For screen readers. The count makes the same words a new announcement. */
  spoken: { text: string; count: number };
}

export const useMessages = create<Messages>(() => ({ offers: [], spoken: { text: '', count: 0 } }));

useNavigation.subscribe(({ route }, before) => {
  if (JSON.stringify(route) !== JSON.stringify(before.route)) showProblem(undefined);
});

/** Says what has been done, with a button that takes it back. */
export function offerUndo(text: string, undo: UndoOffer['undo']): void {
  announce(text);
  useMessages.setState(({ offers }) => ({ offers: [...offers, { id: crypto.randomUUID(), text, undo }] }));
}

export function dropOffer(offer: UndoOffer): void {
  useMessages.setState(({ offers }) => ({ offers: offers.filter((other) => other !== offer) }));
}

export function announce(text: string): void {
  useMessages.setState(({ spoken }) => ({ spoken: { text, count: spoken.count + 1 } }));
}

export function showProblem(problem: Problem | undefined): void {
  useMessages.setState({ problem });
}

/** Waits for a call and shows its fault, if any. Gives whether it worked. */
export async function attempt(work: Promise<unknown>): Promise<boolean> {
  try {
    await work;
    return true;
  } catch (error) {
    showProblem(problemOf(error));
    return false;
  }
}

function spokenForm(event: ShownEvent, agent: string): string | undefined {
  switch (event.type) {
    case 'approval_requested':
      return `Approval needed: ${showInvisible(event.summary)}. ${event.reason}`;
    case 'question_asked':
      return `${agent} asks: ${event.question}`;
    case 'paused':
      return `Paused. ${event.message}`;
    case 'retry_scheduled':
      return `${event.cause} Trying again shortly.`;
    case 'session_ended':
      return `${STATUS_LABELS[event.status]}. ${event.problem?.cause ?? ''}`;
    default:
      return undefined;
  }
}

/** Tells screen readers what needs the person in any task, without moving the focus. */
export function announceEvents(): void {
  listen('events', ({ events, summaries }) => {
    const sentences = events.flatMap((event) => {
      const summary = summaries.find(({ id }) => id === event.session);
      const text = spokenForm(event, agentOf(summary?.options));
      return text ? `${summary?.title ?? 'A task'}: ${text}` : [];
    });
    if (sentences.length > 0) announce(sentences.join(' '));
  });
}
