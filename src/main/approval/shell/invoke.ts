import { posix } from 'node:path';
import type { Span } from '../../../shared/actions/verdicts.ts';
import { isCredential } from '../paths.ts';
import { type Arg, type Call, fork, type Input, isExact, quoted, type ShellState } from './call.ts';
import { unknown } from './options.ts';
import { locate } from './places.ts';
import { openAnything } from './programs/desktop.ts';
import {
  DISPLAY_DRIVERS,
  fetches,
  loadsCode,
  needsDesktop,
  PROGRAMS,
  withoutVersion,
} from './programs/programs.ts';
import { type Report, TooComplex } from './report.ts';
import { hidesCode, isSafeAssignment } from './variables.ts';

/** Where in a script a command stands. */
export interface Context {
  report: Report;
  shell: ShellState;
  /** The words of the commands that wrap this one. */
  owners: string[][];
  input?: Input | undefined;
  /** For text that was quoted or escaped, whose own offsets mean nothing on the card. */
  span?: Span | undefined;
  depth: number;
  /** Judges a script that is given as text. */
  script(source: string, context: Context): void;
}

const MAX_DEPTH = 100;
const VERSION = /^((node|npm|ruby|perl|php) -v|python[\d.]* -V|(java|ffmpeg) -version)$/;
const SYSTEM_PROGRAM = /^\/(usr\/(local\/)?|snap\/)?s?bin\/[^/]+$/;

export const programName = (text: string) => (SYSTEM_PROGRAM.test(text) ? posix.basename(text) : text);

export function deeper(context: Context, changes: Partial<Context> = {}): Context {
  context.report.spend();
  if (context.depth > MAX_DEPTH) throw new TooComplex();
  return { ...context, ...changes, depth: context.depth + 1 };
}

export function assign(name: string, value: string, exported: boolean, span: Span, context: Context): void {
  if (!isSafeAssignment(name, value, exported) || hidesCode(value)) {
    context.report.ask(
      'unknown',
      `It sets ${quoted(name)}, which can change what commands do.`,
      'anything',
      span,
    );
  }
  context.report.notice(value, '');
  context.shell.variables.set(name, value);
}

/** Judges one program with its arguments, and gives patterns for what it prints. */
export function invoke(argv: Arg[], outer: Context): string[] | undefined {
  const [first, ...args] = argv;
  if (!first) return undefined;
  const { report, shell, input } = outer;
  const name = programName(first.text);
  const tokens = [name, ...args.map((arg) => arg.text)];
  const owners = [...outer.owners, tokens];
  const context = deeper(outer, { owners });
  const span = { start: first.span.start, end: Math.max(...argv.map((arg) => arg.span.end)) };
  // Each letter of merged options is looked at by itself.
  report.spend(tokens.reduce((sum, text) => sum + (/^-\w+$/.test(text) ? text.length : 1), 0));
  report.parts.push(tokens);

  const call: Call = {
    name,
    args,
    span,
    input,
    shell,
    surroundings: report.surroundings,
    // What is piped into an unknown program may be its script, and a rule does not see that.
    ask: (risk, reason, scope = 'anything', at) =>
      report.ask(risk, reason, scope, at?.span ?? span, input && risk === 'unknown' ? [] : owners),
    fetch: ({ text }, stays) => {
      report.fetched.push(text);
      report.roams ||= !stays;
    },
    touch: (access, path) => report.touch(access, path, shell.cwd, owners),
    locate: (path) => locate(path, shell.cwd, report.surroundings),
    assign: (variable, value, exported) => assign(variable, value, exported, span, context),
    run: (inner, state = fork(shell)) => void invoke(inner, { ...context, shell: state }),
    script: (source, parameters) => {
      const variables = new Map(parameters.map((arg, i) => [String(i), arg.text]));
      context.script(source.text, { ...context, shell: { cwd: shell.cwd, variables }, span: source.span });
    },
  };

  for (const text of [...tokens, input?.text?.text ?? ''])
    report.notice(text, text === name ? '' : shell.cwd);
  const base = posix.basename(name);
  const namesDeskhand = args.some((arg) => /(^|[^/\w])deskhand\b/i.test(arg.text));
  report.reachesDeskhand ||=
    /^deskhand(-.*\.appimage|\.appimage)?$/i.test(base) ||
    /\bdeskhand\W+(pending|approve|deny)\b/.test([...tokens, input?.text?.text].join(' ')) ||
    (namesDeskhand && /^(secret-tool|keyring|kwallet-query|pkill|killall|npx)$/.test(base));

  const describesItself =
    args.length === 1 && (/^--(version|help)$/.test(args[0]?.text ?? '') || VERSION.test(tokens.join(' ')));
  if (describesItself && isExact(name) && !name.includes('/')) return undefined;
  report.needsDesktop ||= needsDesktop(tokens);
  report.fetches ||= fetches(tokens);
  if (fetches(tokens) && !tokens.every(isExact))
    call.ask('sends', `What ${quoted(name)} would send is known only when it runs.`, 'network');
  const known = report.charges.length;
  const wasContained = report.contained;
  report.contained = false;
  (PROGRAMS.get(withoutVersion(name)) ?? (report.inMenu && owners.length === 1 ? openAnything : unknown))(
    call,
  );
  if (loadsCode(tokens)) {
    report.loadsCode = true;
    if (report.surroundings.reach.confines && !report.confined && report.charges.length === known)
      call.ask('unknown', `${quoted(name)} can run code that a script left in the folder.`, 'always');
  }
  if (report.contained || report.charges.length > known) checkUnderstood(call, report, tokens);
  report.contained ||= wasContained;
  return call.output;
}

/** Two things matter even about a program that the sandbox contains or a rule allows. */
function checkUnderstood(call: Call, report: Report, tokens: string[]): void {
  for (const arg of call.args) {
    const path = arg.text.replace(/^(.*=)?@?/, '');
    if (/^\S{1,4096}$/.test(path) && /[./]/.test(path) && isCredential(path))
      call.touch('read', { text: path, span: arg.span });
  }
  const drives = DISPLAY_DRIVERS.test([...tokens, call.input?.text?.text].join(' '));
  report.needsDesktop ||= drives;
  if (drives && report.contained) {
    call.ask(
      'unknown',
      'It may click or type on the screen, where Deskhand cannot check the target.',
      'always',
    );
  }
}
