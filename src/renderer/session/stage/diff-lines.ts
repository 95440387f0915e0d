export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'hunk';
  text: string;
  /** In the new file, or in the old one for a removed line. */
  number?: number;
}

/** The lines of a unified diff, without its headers: “⋯” stands for the lines between two changes. */
export function diffLines(diff: string): DiffLine[] {
  const lines = diff.replace(/\n$/, '').split('\n');
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  let [before, after] = [1, 1];
  return lines.slice(Math.max(0, firstHunk)).flatMap((line, index): DiffLine | DiffLine[] => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    if (hunk) return index > 0 ? { kind: 'hunk', text: '⋯' } : [];
    const text = line.slice(1).replace(/\r$/, '');
    if (line.startsWith('+')) return { kind: 'added', text, number: after++ };
    if (line.startsWith('-')) return { kind: 'removed', text, number: before++ };
    if (!line.startsWith(' ')) return { kind: 'hunk', text: line };
    before++;
    return { kind: 'same', text, number: after++ };
  });
}
