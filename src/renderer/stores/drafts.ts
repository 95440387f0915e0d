import { useCallback } from 'react';
import { create } from 'zustand';
import { keep, keptBeforeReload } from './kept.ts';

/** What the person has typed or chosen but not yet sent. Each is stored by itself, and survives a reload. */
const useDrafts = create<Record<string, unknown>>(() => keptBeforeReload);

const slot = (key: string): string => `draft:${key}`;

export function getDraft<Value>(key: string): Value | undefined {
  return useDrafts.getState()[slot(key)] as Value | undefined;
}

/** Undefined discards the draft. */
export function setDraft(key: string, value: unknown): void {
  useDrafts.setState({ [slot(key)]: value });
  keep(slot(key), value);
}

export function useDraft<Value>(key: string): [Value | undefined, (value: Value | undefined) => void] {
  const value = useDrafts((drafts) => drafts[slot(key)]) as Value | undefined;
  return [value, useCallback((next: Value | undefined) => setDraft(key, next), [key])];
}
