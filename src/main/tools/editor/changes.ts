import { Failure } from '../../../shared/problem.ts';
import { SECRET_PLACEHOLDER } from '../../../shared/secrets.ts';
import { counted } from '../../../shared/words.ts';
import type { TextFile } from './encoding.ts';
import { lineAt, lineEnds, linesOf, sharedEdges, uniformLineEnd } from './lines.ts';

const LISTED_MATCHES = 20;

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

/** The end of the line that an index is in, or else of the line before. */
function lineEndNear(text: string, index: number): string {
  const next = text.indexOf('\n', index);
  const at = next >= 0 ? next : text.lastIndexOf('\n');
  if (at < 0) return text.includes('\r') ? '\r' : '\n';
  return text[at - 1] === '\r' ? '\r\n' : '\n';
}

/** The model writes LF whatever the file has. Text with a CR of its own is taken literally where it fits. */
export function replaceOnce(
  { text, legacy }: TextFile,
  path: string,
  oldText: string,
  newText: string,
): string {
  const literal = !text.includes('\r') || (oldText.includes('\r') && text.includes(oldText));
  const ends = lineEnds(text);
  const plain = literal ? text : text.replace(ends, '\n');
  const from = literal ? oldText : oldText.replaceAll('\r\n', '\n');
  const to = literal ? newText : newText.replaceAll('\r\n', '\n');
  const at = onlyMatch(plain, from, path);
  // In Shift JIS, GBK and Big5, such a character may be the second half of the one before.
  if (legacy && /^\P{ASCII}[@-~]/u.test(plain.slice(Math.max(at - 1, 0), at + 1)) && at > 0) {
    throw new Failure(
      `${path} is in a legacy encoding, and the match may start in the middle of a character.`,
      'Start old_str earlier in the line.',
    );
  }
  if (literal) return text.slice(0, at) + to + text.slice(at + from.length);

  // Only the part that differs is written, and each line end in it takes after the one that it replaces.
  const [head, tail] = sharedEdges(from, to);
  const start = rawIndex(text, at + head);
  const end = rawIndex(text, at + from.length - tail);
  const replaced = text.slice(start, end).match(ends) ?? [];
  const usual = lineEndNear(text, start);
  let index = 0;
  const middle = to.slice(head, to.length - tail).replaceAll('\n', () => replaced[index++] ?? usual);
  return text.slice(0, start) + middle + text.slice(end);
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
  if (part.search(SECRET_PLACEHOLDER) >= 0) {
    return 'Where a placeholder is shown, the file may hold the secret itself: match the text beside it.';
  }
  const loose = (source: string): string => source.replace(/[^\S\n]+/g, '').normalize();
  const [haystack, needle] = [loose(text), loose(part).trim()];
  const at = needle ? haystack.indexOf(needle) : -1;
  return at >= 0
    ? `Line ${lineAt(haystack, at)} has it with other spaces, tabs or accents: view it and copy it exactly.`
    : 'View the file and copy the text exactly, without the line numbers.';
}

/** Inserts whole lines. A file with no final line end stays so, unless the new text brings one. */
export function insertAfter({ text }: TextFile, path: string, line: number, newText: string): string {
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
  if (line > 0 && !last) return text + end + lines;
  const at = last ? last.index + end.length : 0;
  return text.slice(0, at) + lines + (lines.endsWith(end) ? '' : end) + text.slice(at);
}

/** New content for a file, in the line ends that the whole of it had. */
export function replaceAll({ text }: TextFile, content: string): string {
  const end = uniformLineEnd(text) ?? '\n';
  return end === '\n' ? content : content.replace(/\r?\n/g, end);
}
