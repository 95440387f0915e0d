/** A lone CR ends a line only in a file that has no LF, so that lines count as `cat -n` counts them. */
export function lineEnds(text: string): RegExp {
  return text.includes('\r') && !text.includes('\n') ? /\r/g : /\r?\n/g;
}

/** Without their ends. A final line end does not start another line. */
export function linesOf(text: string): string[] {
  const lines = text.split(lineEnds(text));
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The line end that all of the text's lines have; undefined when they differ. */
export function uniformLineEnd(text: string): string | undefined {
  if (!text.includes('\r')) return '\n';
  if (!text.includes('\n')) return '\r';
  return /(?<!\r)\n/.test(text) ? undefined : '\r\n';
}

/** The end of the line that an index is in, or else of the line before. */
export function lineEndNear(text: string, index: number): string {
  const next = text.indexOf('\n', index);
  const at = next >= 0 ? next : text.lastIndexOf('\n');
  if (at < 0) return text.includes('\r') ? '\r' : '\n';
  return text[at - 1] === '\r' ? '\r\n' : '\n';
}

/** The line, counted from 1, that an index of LF text is in. */
export function lineAt(text: string, index: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < index; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** How many items two sequences share at their start, and then at their end. */
export function sharedEdges(a: ArrayLike<string>, b: ArrayLike<string>): [head: number, tail: number] {
  const shortest = Math.min(a.length, b.length);
  let head = 0;
  while (head < shortest && a[head] === b[head]) head++;
  let tail = 0;
  while (head + tail < shortest && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}
