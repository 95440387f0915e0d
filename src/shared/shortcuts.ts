/** The system-wide shortcuts, as chords. The agent is never allowed to press them. */
export const GLOBAL_SHORTCUTS = {
  approve: ['ctrl', 'alt', 'y'],
  deny: ['ctrl', 'alt', 'n'],
  stop: ['ctrl', 'alt', 'shift', 's'],
} as const;

export type ShortcutName = keyof typeof GLOBAL_SHORTCUTS;

/** Deskhand's windows have this WM_CLASS, in either case. */
export const WINDOW_CLASS = 'deskhand';

/** The shortcuts that really registered, each with its label. On Wayland, or when another program has one, it is missing. */
export type RegisteredShortcuts = Partial<Record<ShortcutName, string>>;

/** Such as "Ctrl+Alt+Y", which is also how Electron spells an accelerator. */
export function shortcutLabel(name: ShortcutName): string {
  return GLOBAL_SHORTCUTS[name].map((key) => key.charAt(0).toUpperCase() + key.slice(1)).join('+');
}
