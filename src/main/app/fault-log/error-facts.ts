import { constants } from 'node:os';

/**
 * An error's message can quote anything: a task, a file's name, a typed password. So none is ever logged.
 * It is searched for these fixed terms instead, and only they are kept.
 */
const TERMS = [
  ...Object.keys(constants.errno),
  ...[
    'ENOTFOUND',
    'EAI_AGAIN',
    'ERR_NAME_NOT_RESOLVED',
    'ERR_INTERNET_DISCONNECTED',
    'ERR_CERT_',
    'ERR_SSL_',
  ],
  ...['ERR_PROXY_', 'ERR_TUNNEL_', 'ERR_CONNECTION_', 'ERR_TIMED_OUT', 'certificate', 'timed out'],
  ...['API key', 'overloaded', 'limiting how fast', 'credit', 'spending limit', 'rejected the request'],
  ...['too large', 'broke off', 'fault of its own', 'does not know the model', 'The connection to'],
  ...[
    'display',
    'sandbox',
    'Xvfb',
    'xdotool',
    'scrot',
    'bwrap',
    'keyring',
    'database',
    'disk',
    'work folder',
  ],
  ...[
    'unexpected error',
    'Cannot read properties of',
    'is not a function',
    'is not defined',
    'is not iterable',
  ],
  ...['Maximum call stack', 'has been destroyed', 'Content Security Policy', 'thread has ended'],
];

const KINDS = [TypeError, RangeError, SyntaxError, ReferenceError, AggregateError, Error];
const FRAME = /^ +at (?:(?:async |new )?([\w$.#<>]+) .*?)?.*?([\w.:-]+:\d+:\d+)\)?$/;
const MOST_FRAMES = 12;
const MOST_CAUSES = 3;

export function errorFactsIn(message: string): string {
  const found = TERMS.filter((term) => message.includes(term));
  return found.length > 0 ? ` [${found.join(', ')}]` : '';
}

/** Functions and files' own names, with no folder. The message heads the stack, and may imitate one. */
function framesOf({ stack = '', message }: Error): string[] {
  const start = stack.indexOf(message);
  return (start < 0 ? [] : stack.slice(start + message.length).split('\n')).flatMap((line) => {
    const [, name, place] = FRAME.exec(line) ?? [];
    return place ? `  at ${name ?? '?'} (${place})` : [];
  });
}

/** What kind of error it is and where it arose, with nothing that a person, a page or the model wrote. */
export function describeError(error: unknown, depth = 0): string {
  if (!(error instanceof Error)) return `a thrown ${typeof error}`;
  const kind = KINDS.find((candidate) => error instanceof candidate)?.name;
  const cause = error.cause !== undefined && depth < MOST_CAUSES;
  return [
    `${kind}${errorFactsIn(String(error.message))}`,
    ...framesOf(error).slice(0, MOST_FRAMES),
    ...(cause ? [`  caused by ${describeError(error.cause, depth + 1)}`] : []),
  ].join('\n');
}
