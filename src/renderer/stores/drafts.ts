import { useCallback } from 'react';
import { create } from 'zustand';
import type { LastingDraft } from '../../shared/tasks/tasks.ts';
import { api } from '../bridge.ts';
import { keep, keptBeforeReload } from './kept.ts';

/** What the person has typed or chosen but not yet sent. Each is stored by itself, and survives a reload. */
const useDrafts = create<Record<string, unknown>>(() => keptBeforeReload);

const slot = (key: string): string => `draft:${key}`;

export const onDraftChange = (listener: () => void) => useDrafts.subscribe(listener);

export function getDraft<Value>(key: string): Value | undefined {
  return useDrafts.getState()[slot(key)] as Value | undefined;
}

/** Undefined discards the draft. */
export function setDraft(key: string, value: unknown): void {
  useDrafts.setState({ [slot(key)]: value });
  keep(slot(key), value);
}

/** Has the main process keep a draft through a restart too. If it cannot, the draft still lives in the page. */
export function keepLasting(key: string, draft: Pick<LastingDraft, 'text'> | undefined): void {
  api.keepDraft({ key, draft }).catch(() => {});
}

/** After a reload the page has its own drafts, in which no secret has been replaced. */
export async function loadLastingDrafts(): Promise<void> {
  for (const [key, draft] of Object.entries(await api.getDrafts())) {
    if (getDraft(key) === undefined) setDraft(key, draft);
  }
}

export function useDraft<Value>(key: string): [Value | undefined, (value: Value | undefined) => void] {
  const value = useDrafts((drafts) => drafts[slot(key)]) as Value | undefined;
  return [value, useCallback((next: Value | undefined) => setDraft(key, next), [key])];
}

export const tellKey = (session: string): string => `tell:${session}`;

export type Unsent = Pick<LastingDraft, 'text'>;

/** Changes the message that waits in a session's box. */
export function setUnsent(session: string, change: (text: string) => string): void {
  const key = tellKey(session);
  const text = change(getDraft<Unsent>(key)?.text ?? '');
  const draft = text ? { text } : undefined;
  setDraft(key, draft);
  keepLasting(key, draft);
}
