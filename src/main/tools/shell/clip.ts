/** The most characters of text that one result gives the model. */
export const RESULT_LIMIT = 16_000;
export const CLIPPED = '<response clipped>';

/** Like `slice`, but an edge in the middle of a surrogate pair moves back to before it, so that pages join up. */
export function sliceWhole(text: string, start: number, end = text.length): string {
  const edge = (at: number): number => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at);
  return text.slice(edge(start), edge(end));
}

/** Keeps the start and the end, in whole lines where they are short enough. */
export function clipMiddle(
  text: string,
  limit: number,
  notice: (from: number, to: number) => string,
): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  const head = sliceWhole(text, 0, half).replace(/(?<=\n)[^\n]{1,200}$/, '');
  const tail = sliceWhole(text, text.length - half).replace(/^[^\n]{0,200}\n(?!$)/, '');
  return `${head}${head.endsWith('\n') ? '' : '\n'}${notice(head.length, text.length - tail.length)}\n${tail}`;
}
