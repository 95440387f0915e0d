import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';
import { Connector, type GivenConnector, type Server } from '../../shared/connectors.ts';
import { Failure, parseOrFail } from '../../shared/problem.ts';
import { placeholderFor, SECRET_PLACEHOLDER } from '../../shared/secrets.ts';
import { mapStrings } from '../secrets/redactor.ts';
import { entriesIn } from './pasted-json.ts';

const Scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const Pairs = z.record(z.string(), Scalar);

/** One server, under the names that the common clients give its parts. */
const Entry = z.object({
  type: z.string().optional(),
  command: z.union([z.string(), z.array(z.string())]).optional(),
  args: z.array(Scalar).optional(),
  env: Pairs.optional(),
  environment: Pairs.optional(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  serverUrl: z.string().optional(),
  httpUrl: z.string().optional(),
  headers: Pairs.optional(),
  oauth: z.looseObject({}).optional().catch(undefined),
});
type Entry = z.infer<typeof Entry>;

const isAddress = (text: string): boolean => /^[a-z][a-z\d+.-]*:\/\//i.test(text);

/** The connectors that the person means. Credentials are still in them. */
export function readGiven(given: GivenConnector): Connector[] {
  const text = given.text?.trim() ?? '';
  const isJson = /^(```|[{[]|\/[/*]|["“][^"”]*["”]\s*:)/.test(text);
  const entries = isJson
    ? entriesIn(text)
    : [['', entryOf(given.words ?? splitCommand(text), given)] as const];
  if (isJson && given.pairs?.some((pair) => pair.trim()))
    throw new Failure('JSON takes no further variables or headers.', 'Put them in its “env” or “headers”.');
  const connectors = entries.map(([own, entry]) => {
    const name = tidyName((entries.length === 1 && given.name?.trim()) || own);
    if (!name) throw new Failure('The connector has no name.', 'Give it a short one, such as “mail”.');
    const what = `The connector “${name}”`;
    const server = serverOf(mapStrings(parseOrFail(Entry, entry, what), withVariables), what);
    return parseOrFail(Connector, { name, server, timeoutSeconds: given.timeoutSeconds }, what);
  });
  const names = connectors.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new Failure(`Two servers would both be named “${twice}”.`, 'Rename one.');
  return connectors;
}

export function tidyName(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_.-]+/gu, '-')
    .replace(/^[_.-]+|-$/g, '');
}

function entryOf(words: readonly string[], { pairs = [], cwd }: GivenConnector): Entry {
  const start = words.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word));
  const [first, ...rest] = start < 0 ? [] : words.slice(start);
  if (!first)
    throw new Failure('There is no command or address.', 'Give the one in the server’s instructions.');
  const all = Object.fromEntries(
    [...words.slice(0, start), ...pairs.filter((pair) => pair.trim())].map(pairOf),
  );
  if (!isAddress(first)) return { command: [first, ...rest], env: all, cwd };
  if (rest.length > 0) throw new Failure('An address takes no further words.', 'Give a token as a header.');
  return { url: first, headers: all };
}

function pairOf(line: string): [string, string] {
  const [, name, value = ''] = /^\s*(?:export\s+)?([\w.-]+)\s*[:=]\s*(.*?)\s*$/s.exec(line) ?? [];
  // The line is not repeated, since it may be a token.
  if (!name) throw new Failure('A variable or header has no name.', 'Write it as NAME=value or Name: value.');
  return [name, value.replace(/^(["'])(.*)\1$/s, '$2')];
}

/** Splits as a shell would. None runs it, so what only a shell could do is refused. */
export function splitCommand(line: string): string[] {
  const joined = line.replace(/\\\r?\n/g, '').replace(/^\$ /, '');
  if (isAddress(joined)) return joined.split(/\s+/);
  const words: string[] = [];
  let open = false;
  for (const [piece, single, double, escaped] of joined.matchAll(
    /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|./gsu,
  )) {
    if (/^['"]$/.test(piece)) throw new Failure('A quote in the command is never closed.', 'Close it.');
    if (/^[|&;<>`(\n]$/.test(piece)) {
      throw new Failure(
        `The command has ${piece === '\n' ? 'several lines' : `“${piece}”`}, which only a shell understands.`,
        'Give one program and its arguments, or put it all in quotes after “sh -c”.',
      );
    }
    const isSpace = /^\s$/.test(piece);
    const part = single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? piece;
    if (!isSpace) words.push((open ? words.pop() : '') + part);
    open = !isSpace;
  }
  return words;
}

/** Other clients fill in `${NAME}` from their environment, or ask for it. Here it is a stored secret. */
function withVariables(text: string): string {
  return text
    .replace(/^(~|\$HOME)(?=\/|$)|\$\{(?:env:)?(HOME|userHome)\}/g, homedir)
    .replace(/\$\{(?:env:|input:)?([\w.-]+)(?::-([^}]*))?\}/g, (_, name: string, usual?: string) =>
      usual === undefined ? placeholderFor(name) : usual,
    );
}

function serverOf(entry: Entry, what: string): unknown {
  const url = (entry.url ?? entry.serverUrl ?? entry.httpUrl)?.trim();
  if (url && entry.command) throw new Failure(`${what} has both a command and an address.`, 'Remove one.');
  if (url) return httpServer(url, entry, what);
  const { command = [], args = [], env, environment, cwd } = entry;
  const isLine = typeof command === 'string' && args.length === 0 && !command.startsWith('/');
  const [program, ...rest] = isLine ? splitCommand(command) : [command].flat();
  if (!program) throw new Failure(`${what} has neither a command nor an address.`, 'Add “command” or “url”.');
  return {
    type: 'stdio',
    command: program.trim(),
    args: [...rest, ...args],
    env: { ...environment, ...env },
    cwd: cwd && resolve(homedir(), cwd),
  } satisfies Server;
}

function httpServer(url: string, { type, headers = {}, oauth }: Entry, what: string): unknown {
  if (type?.toLowerCase() === 'sse') {
    throw new Failure(
      `${what} uses the old SSE transport, which Deskhand does not speak.`,
      'Use the server’s streamable HTTP address, which most often ends in /mcp.',
    );
  }
  const parsed = URL.parse(url.replace(SECRET_PLACEHOLDER, 'secret'));
  // A host that a secret supplies would be hidden from the person, and from site rules.
  if (!parsed || !/^https?:$/.test(parsed.protocol) || /^[^/]*\/\/[^/?]*(\{\{|@)/.test(url)) {
    throw new Failure(
      `${what} has an address that cannot be used.`,
      'Give one that starts with https:// and the server’s name. A login goes in a header.',
    );
  }
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w.-]+$/.test(name) || /[^ -~]/.test(value.replace(SECRET_PLACEHOLDER, '')))
      throw new Failure(
        `${what} has a header, “${name}”, that cannot be sent.`,
        'Use one line of plain letters.',
      );
  }
  return { type: 'http', url, headers, oauth };
}
