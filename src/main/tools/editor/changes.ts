import { Failure } from '../../../shared/problem.ts';
import { counted } from '../../../shared/text.ts';
import { lineAt, lineEndNear, lineEnds, linesOf, uniformLineEnd } from './lines.ts';
import type { Splice } from './rewrite.ts';

const LISTED_MATCHES = 20;

const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

/** Overlapping matches count too. */
function findAll(text: string, part: string): number[] {
  const found: number[] = [];
  for (
    let at = text.indexOf(part);
    at >= 0 && found.length <= LISTED_MATCHES;
    at = text.indexOf(part, at + 1)
  ) {
    found.push(at);
  }
  return found;
}

/** Turns an index of the text with LF line ends into one of the text itself. */
function rawIndex(text: string, index: number): number {
  let raw = index;
  for (let at = text.indexOf('\r\n'); at >= 0 && at < raw; at = text.indexOf('\r\n', at + 2)) raw++;
  return raw;
}

/** The model writes LF whatever the file has. Text with a CR of its own is taken literally where it fits. */
export function replaceOnce(text: string, path: string, oldText: string, newText: string): Splice {
  if (!text.includes('\r') || (oldText.includes('\r') && text.includes(oldText))) {
    const start = onlyMatch(text, oldText, path);
    return { start, end: start + oldText.length, text: newText, literal: true };
  }
  const from = withLf(oldText);
  const at = onlyMatch(text.replace(lineEnds(text), '\n'), from, path);
  return {
    start: rawIndex(text, at),
    end: rawIndex(text, at + from.length),
    text: withLf(newText),
    literal: false,
  };
}

function onlyMatch(text: string, part: string, path: string): number {
  const found = findAll(text, part);
  const [first] = found;
  if (first === undefined)
    throw new Failure(`old_str is not in ${path}, so nothing was changed.`, hint(text, part));
  if (found.length === 1) return first;
  const lines = [...new Set(found.slice(0, LISTED_MATCHES).map((at) => lineAt(text, at)))];
  const times = found.length > LISTED_MATCHES ? `more than ${LISTED_MATCHES}` : found.length;
  throw new Failure(
    `old_str is in ${path} ${times} times (${lines.length === 1 ? 'line' : 'lines'} ${lines.join(', ')}), so nothing was changed.`,
    'Add text around it so that it matches once.',
  );
}

/** Points to a near miss, which saves the model a look at the whole file. */
function hint(text: string, part: string): string {
  const loose = (source: string): string => source.replace(/[^\S\n]+/g, '').normalize();
  const [haystack, needle] = [loose(text), loose(part).trim()];
  const at = needle ? haystack.indexOf(needle) : -1;
  return at >= 0
    ? `Line ${lineAt(haystack, at)} has it with other spaces, tabs or accents: view it and copy it exactly.`
    : 'View the file and copy the text exactly, without the line numbers.';
}

/** Inserts whole lines. A file with no final line end stays so, unless the new text brings one. */
export function insertAfter(text: string, path: string, line: number, newText: string): Splice {
  const count = linesOf(text).length;
  if (line > count) {
    throw new Failure(
      `${path} has ${counted(count, 'line')}, so there is no line ${line}.`,
      `Give an insert_line from 0 to ${count}.`,
    );
  }
  const last =
    line > 0
      ? text
          .matchAll(lineEnds(text))
          .drop(line - 1)
          .next().value
      : undefined;
  const end = last?.[0] ?? lineEndNear(text, line > 0 ? text.length : 0);
  const lines = end === '\n' ? newText : newText.replace(/\r?\n/g, end);
  if (line > 0 && !last) return { start: text.length, end: text.length, text: end + lines, literal: true };
  const at = last ? last.index + end.length : 0;
  return { start: at, end: at, text: lines + (lines.endsWith(end) ? '' : end), literal: true };
}

/** Content with CRLF of its own says which line ends it means, unless the file has only one kind with a CR. */
export function replaceAll(text: string, content: string): Splice {
  const end = uniformLineEnd(text);
  const literal = end === '\n' || (end === undefined && content.includes('\r\n'));
  return { start: 0, end: text.length, text: literal ? content : withLf(content), literal };
}
