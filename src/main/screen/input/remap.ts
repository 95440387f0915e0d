import type { XConnection } from '../x11/connection.ts';

/**
 * Gives keys new keysyms in as few requests as it can, since a window manager may rebuild all its shortcuts
 * after each one. A request covers a range, so the keys between are written back as they are. Keys with many
 * levels might not survive that, and so end a range.
 */
export async function remapKeys(x: XConnection, changes: Map<number, number[]>): Promise<void> {
  if (changes.size === 0) return;
  const [first, last] = [Math.min(...changes.keys()), Math.max(...changes.keys())];
  const current = await x.request('GetKeyboardMapping', first, last - first + 1);
  const ranges: { first: number; rows: number[][] }[] = [];
  let between: number[][] | undefined;
  current.forEach((row, index) => {
    const changed = changes.get(first + index);
    if (changed) {
      if (between) ranges.at(-1)?.rows.push(...between, changed);
      else ranges.push({ first: first + index, rows: [changed] });
      between = [];
    } else if (row.every((keysym) => keysym === 0 || keysym === row[0] || keysym === row[1]))
      between?.push(row);
    else between = undefined;
  });
  await Promise.all(
    ranges.map(({ first, rows }) => {
      const width = Math.max(...rows.map((row) => row.length));
      const keysyms = rows.flatMap((row) => Array.from({ length: width }, (_, level) => row[level] ?? 0));
      return x.request('ChangeKeyboardMapping', first, width, keysyms);
    }),
  );
}
