export function formatCost(dollars: number | null, estimated = false): string {
  if (dollars === null) return 'cost unknown';
  if (estimated) return `≤$${(Math.ceil(dollars * 100) / 100).toFixed(2)}`;
  return dollars > 0 && dollars < 0.005 ? '<$0.01' : `$${dollars.toFixed(2)}`;
}

export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return seconds % 60 === 0 ? `${minutes} min` : `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  // The unit changes where rounding would give 1000 of the smaller one.
  const [unit, scale] = bytes < 999_500 ? ['kB', 1e3] : bytes < 999_500_000 ? ['MB', 1e6] : ['GB', 1e9];
  const size = bytes / scale;
  return `${Number(size.toFixed(size < 10 ? 1 : 0))} ${unit}`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // The first use of a locale loads its data, which the window's start does without.
  return `${count < 1000 ? count : count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
}

/** One line of at most `length` characters, never cut inside a character. */
export function shorten(text: string, length: number): string {
  const characters = [
    ...text
      .trim()
      .replace(/\s+/g, ' ')
      .slice(0, length * 2 + 2),
  ];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('');
}

/** Controls, direction overrides, and other characters that take no room or pass for a space. */
export const INVISIBLE = /[^\P{C}\n\t]|[^\P{Z} ]|\p{Default_Ignorable_Code_Point}/gu;

/** Spells out invisible characters, so that what the person reads is all there is. */
export function showInvisible(text: string): string {
  return text.replace(INVISIBLE, (character) => {
    const code = character.codePointAt(0) ?? 0;
    return `⟨U+${code.toString(16).toUpperCase().padStart(4, '0')}⟩`;
  });
}

/** For a line or two of Claude's words, where they are not rendered. */
export const withoutMarkdown = (text: string): string => text.replace(/\*\*|`|^#+ /gm, '');

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

export function indent(text: string, prefix = '    '): string {
  return text.trimEnd().replace(/^/gm, prefix);
}
