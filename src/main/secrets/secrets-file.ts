import { Failure } from '../../shared/problem.ts';
import { decodeText } from '../util/text.ts';

export interface Assignment {
  line: number;
  name: string;
  value: string;
}

const NOTHING = /\s*(#[^\n]*)?(\n|$)/y;
const NAME = /\s*(?:export[^\S\n]+)?([^\s=#]+)[^\S\n]*=[^\S\n]*/y;
const QUOTED = /(?:'([^']*)'|"((?:[^"\\]|\\.)*)")[^\S\n]*(?:#[^\n]*)?(?:\n|$)/sy;
const BARE = /[^\n]*\n?/y;

/** An encoding other than UTF-8 or UTF-16 could only be guessed, and a guess is a wrong password. */
function decode(bytes: Buffer, source: string): string {
  try {
    return decodeText(bytes);
  } catch {
    throw new Failure(`${source} is not UTF-8 text.`, 'Save it again as UTF-8.');
  }
}

/**
 * Reads NAME=value lines, with comments, `export`, and quotes as a shell reads them. Nothing is expanded.
 * Faults name the line and never quote it, since it may hold a secret.
 */
export function parseSecretsFile(bytes: Buffer, source: string): Assignment[] {
  const text = decode(bytes, source).replace(/\r\n?/g, '\n');
  const assignments: Assignment[] = [];
  let position = 0;
  let line = 1;

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    position += match?.[0].length ?? 0;
    line += (match?.[0].split('\n').length ?? 1) - 1;
    return match;
  }

  while (position < text.length) {
    if (take(NOTHING)) continue;
    const start = line;
    const fault = (cause: string, fix: string) => new Failure(`Line ${start} of ${source} ${cause}.`, fix);
    const name = take(NAME)?.[1];
    if (!name) throw fault('is not of the form NAME=value', 'Correct it, or start it with # to skip it.');
    const quoted = take(QUOTED);
    const bare = quoted ? '' : (take(BARE)?.[0].trim() ?? '');
    if (/^["']/.test(bare)) {
      throw fault(
        'has a quote that is not closed, or text after it',
        'Put one pair of quotes round the value.',
      );
    }
    if (/^[“”‘’„].*[“”‘’]$/.test(bare)) {
      throw fault(
        'has curly quotes round its value',
        'Use straight quotes, round the curly ones if they belong to it.',
      );
    }
    if (/\s#/.test(bare)) {
      throw fault('has a # that could be a comment or part of the value', 'Put the value in single quotes.');
    }
    assignments.push({
      line: start,
      name,
      value: quoted?.[1] ?? quoted?.[2]?.replace(/\\(["$`\\])/g, '$1') ?? bare,
    });
  }
  return assignments;
}
