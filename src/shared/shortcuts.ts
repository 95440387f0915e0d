/** The system-wide shortcuts, as chords. The agent is never allowed to press them. */
export const GLOBAL_SHORTCUTS = {
  approve: ['ctrl', 'alt', 'y'],
  deny: ['ctrl', 'alt', 'n'],
  stop: ['ctrl', 'alt', 'shift', 's'],
} as const;

export type ShortcutName = keyof typeof GLOBAL_SHORTCUTS;

/** Deskhand's windows have this WM_CLASS, in either case. */
export const WINDOW_CLASS = 'deskhand';
