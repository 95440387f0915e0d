import { posix } from 'node:path';
import { parse } from 'unbash';
import { Failure } from '../../../shared/problem.ts';
import { quote } from '../../util/quote.ts';
import { ANY, fits, type Surroundings } from '../paths.ts';
import { HIDDEN, isExact, isHidden } from './call.ts';
import { programName } from './invoke.ts';
import { examine, type ShellCommand, unknownSurroundings } from './judge-command.ts';
import { isInterpreter } from './programs/programs.ts';

/** The words of one command. A last `*` stands for any operands, and one inside a word for part of a name. */
export type CommandPattern = string;

const MAX_LENGTH = 500;
/** Subcommands whose operands may vary without changing what the person agreed to. */
const OPEN_ENDED =
  /^(git (push|pull)|(sudo )?(apt|apt-get|dnf|npm|pnpm|yarn|pip3?|cargo) (install|add))( |$)/;

function tokensOf(pattern: string): string[] | undefined {
  if (pattern.length > MAX_LENGTH) return undefined;
  const { commands, errors } = parse(pattern);
  const command = commands[0]?.command;
  if (errors?.length || commands.length !== 1 || commands[0]?.background) return undefined;
  if (command?.type !== 'Command' || !command.name || command.prefix.length > 0) return undefined;
  const tokens = [command.name, ...command.suffix].map((word) => {
    if (word.type === 'Assignment') return word.text;
    if (word.type !== 'Word') return HIDDEN;
    const pieces = word.parts?.map((part) => {
      if (part.type === 'Glob') return part.kind === 'star' ? ANY : part.text;
      if (part.type !== 'DoubleQuoted') return 'value' in part ? part.value : HIDDEN;
      return part.parts.map((inner) => (inner.type === 'Literal' ? inner.value : HIDDEN)).join('');
    });
    return pieces?.join('') ?? word.value;
  });
  const [name = '', ...rest] = tokens;
  return name && isExact(name) && !tokens.some(isHidden) ? [programName(name), ...rest] : undefined;
}

function write(tokens: string[]): CommandPattern {
  const plainOrQuoted = (token: string) => (/^[\w@%+=:,./~-]+$/.test(token) ? token : quote(token));
  return tokens
    .map((token) =>
      token
        ? token
            .split(ANY)
            .map((piece) => piece && plainOrQuoted(piece))
            .join('*')
        : "''",
    )
    .join(' ');
}

const withHome = (token: string, home: string) => token.replace(/^~(?=\/|$)/, () => home);

/** Throws a Failure for text that is not one plain command. */
export function parseCommandPattern(text: string): CommandPattern {
  const tokens = tokensOf(text.trim());
  if (tokens) return write(tokens);
  throw new Failure(
    `A rule must be one plain command of at most ${MAX_LENGTH} characters, without pipes, redirections or variables.`,
    'Write its words, with * for any operands: git push *',
  );
}

/** A wildcard never vouches for an option, a forcing or deleting refspec, or what is not yet known. */
const isOperand = (token: string) => !/^[-+:]/.test(token) && !isHidden(token);

function covers(pattern: string[], tokens: string[], exactly: boolean): boolean {
  const open = pattern.at(-1) === ANY;
  const fixed = open ? pattern.slice(0, -1) : pattern;
  const rest = tokens.slice(fixed.length);
  if (rest.length > 0 && (!open || exactly || !rest.every(isOperand))) return false;
  return fixed.every((expected, i) => {
    const token = tokens[i];
    if (token === undefined || isExact(expected)) return token === expected;
    const sameDepth =
      token.split('/').length === expected.split('/').length && !token.split('/').includes('..');
    return !exactly && sameDepth && (isOperand(token) || expected.startsWith('-')) && fits(expected, token);
  });
}

/** Whether every risky part is covered by a pattern. None covers a redirection or what does not parse. */
export function commandAllowedBy(
  patterns: readonly CommandPattern[],
  effect: ShellCommand,
  surroundings: Surroundings,
): boolean {
  const report = examine(effect, surroundings);
  const rules = patterns.flatMap((pattern) => {
    const tokens = tokensOf(pattern);
    return tokens ? [tokens.map((token) => withHome(token, surroundings.reach.home))] : [];
  });
  if (rules.length === 0 || report.reachesDeskhand) return false;
  return report.charges.every(({ owners, exactly = false }) =>
    owners.some((tokens) => rules.some((rule) => covers(rule, tokens, exactly))),
  );
}

/**
 * For rules that ask or block, so it errs towards a match: the pattern's words need only appear in order in
 * some part, and a command that is too large to read matches everything.
 */
export function commandMatches(pattern: CommandPattern, command: string): boolean {
  const [name, ...wanted] = tokensOf(pattern) ?? [];
  if (!name) return false;
  const { parts, complete } = examine({ shell: 'bash', command, cwd: '' }, unknownSurroundings('~'));
  const matches = ([program = '', ...args]: string[]) => {
    if (posix.basename(program).toLowerCase() !== posix.basename(name).toLowerCase()) return false;
    const letters = args.filter((arg) => /^-[^-]/.test(arg)).join('');
    let from = 0;
    return wanted.every((token) => {
      if (token === ANY) return true;
      if (/^-[a-z]+$/i.test(token)) return [...token].every((letter) => letters.includes(letter));
      if (token.startsWith('--')) return args.some((arg) => fits(token, arg) || arg.startsWith(`${token}=`));
      from = args.findIndex((arg, i) => i >= from && fits(token, arg)) + 1;
      return from > 0;
    });
  };
  return !complete || parts.some(matches);
}

/** A rule that would allow this command, when one narrow rule can. */
export function suggestCommandRule(
  command: string,
  cwd: string,
  surroundings: Surroundings,
): { pattern: CommandPattern; text: string } | undefined {
  const effect = { shell: 'bash', command, cwd } as const;
  const report = examine(effect, surroundings);
  const tokens = report.charges[0]?.owners[0];
  if (!tokens?.every(isExact)) return undefined;
  // An interpreter without a script to name would run whatever it is given.
  const runsAnything = ([name = '', ...args]: string[]) => isInterpreter(name) && !args.some(isOperand);
  if (report.charges.some(({ owners }) => owners.some(runsAnything))) return undefined;

  const head = OPEN_ENDED.exec(tokens.join(' '))?.[0].trim().split(' ') ?? [];
  const operands = tokens.findLastIndex((token, i) => i < head.length || !isOperand(token)) + 1;
  const candidates = head.length > 0 ? [[...tokens.slice(0, operands), ANY], tokens] : [tokens];
  const pattern = candidates.map(write).find((each) => commandAllowedBy([each], effect, surroundings));
  return pattern === undefined ? undefined : { pattern, text: `Run “${pattern}”` };
}
