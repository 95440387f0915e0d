import { useCallback } from 'react';
import { create } from 'zustand';

/** What the person has typed or chosen but not yet sent. Each is stored by itself, and survives a reload. */
const useDrafts = create<Record<string, unknown>>(() =>
  Object.fromEntries(
    Object.keys(sessionStorage)
      .filter((name) => name.startsWith('draft:'))
      .map((name) => [name.slice('draft:'.length), JSON.parse(sessionStorage.getItem(name) ?? 'null')]),
  ),
);

export function getDraft<Value>(key: string): Value | undefined {
  return useDrafts.getState()[key] as Value | undefined;
}

/** Undefined discards the draft. */
export function setDraft(key: string, value: unknown): void {
  useDrafts.setState({ [key]: value });
  try {
    if (value === undefined) sessionStorage.removeItem(`draft:${key}`);
    else sessionStorage.setItem(`draft:${key}`, JSON.stringify(value));
  } catch {
    // Past the storage quota the draft still lives in memory.
  }
}

export function useDraft<Value>(key: string): [Value | undefined, (value: Value | undefined) => void] {
  const value = useDrafts((drafts) => drafts[key]) as Value | undefined;
  return [value, useCallback((next: Value | undefined) => setDraft(key, next), [key])];
}
