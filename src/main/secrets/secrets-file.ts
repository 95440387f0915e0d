import { parseEnv } from 'node:util';
import { Failure } from '../../shared/problem.ts';
import { escapePattern } from '../../shared/text.ts';
import { decodeText } from '../util/text.ts';

/** An encoding other than UTF-8 or UTF-16 could only be guessed, and a guess is a wrong password. */
function decode(bytes: Buffer, source: string): string {
  try {
    return decodeText(bytes);
  } catch {
    throw new Failure(`${source} is not UTF-8 text.`, 'Save it again as UTF-8.');
  }
}

/** The lines that say this and can mean nothing else. */
function plainly(name: string, value: string): RegExp {
  const doubled = value.includes('\\') ? [] : [`"${value}"`, `"${value.replaceAll('\n', '\\n')}"`];
  const quoted = `(${[`'${value}'`, ...doubled].map(escapePattern).join('|')})([ \t]+#.*)?`;
  const bare = /^["'“”‘’„]/.test(value) ? '' : `|${escapePattern(value)}`;
  return new RegExp(`^[ \t]*(export +)?${escapePattern(name)}[ \t]*=[ \t]*(${quoted}${bare})[ \t]*$`, 'gm');
}

/**
 * Reads a .env file. The library passes over what it does not understand, and part of a password is a wrong one, so
 * every line must be accounted for. Faults never quote a line, since it may hold a secret.
 */
export function parseSecretsFile(bytes: Buffer, source: string): [name: string, value: string][] {
  const text = decode(bytes, source).replace(/\r\n?/g, '\n');
  // As in a shell, a # inside a word starts no comment.
  const parsed = Object.entries(parseEnv(text.replace(/(?<=\S)#/g, '\0')));
  const entries = parsed.map(([name, value = '']): [string, string] => [name, value.replaceAll('\0', '#')]);
  const rest = entries.reduce(
    (left, [name, value]) => left.replace(plainly(name, value), (lines) => lines.replace(/[^\n]/g, '')),
    text,
  );
  const line = rest.split('\n').findIndex((each) => !/^\s*(#|$)/.test(each));
  if (line < 0) return entries;
  throw new Failure(
    `Line ${line + 1} of ${source} is not a plain NAME=value, or its name is given again with another value.`,
    'Give each name once, and put straight single quotes round a value that has quotes, a backslash or a #.',
  );
}
