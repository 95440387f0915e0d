import type { Risk } from '../../../shared/actions/verdicts.ts';
import type { Access } from '../paths.ts';
import {
  type Arg,
  byName,
  type Call,
  HIDDEN,
  type Judge,
  type Programs,
  quoted,
  type Scope,
  withText,
  words,
} from './call.ts';

/*
 * A program's safe options are listed in a string, such as '-abc -kt= -o> --key= --color?'.
 *   -abc      three flags           =  takes a value           ?  takes a value only when it is attached
 *   <         reads that file       >  writes that file        *  (alone) no option of this program is unsafe
 *   ^  (alone) options end at the first operand                !  (alone) long options have one dash
 */
type Kind = '' | '=' | '?' | '<' | '>';

export interface Options {
  operands: Arg[];
  /** Options that are not listed. */
  unknown: Arg[];
  files: [Access, Arg][];
  has(names: string): boolean;
  values(names: string): Arg[];
}

function readListing(listing: string): Map<string, Kind> {
  const entries = words(listing);
  const kinds = new Map<string, Kind>();
  for (const entry of entries) {
    const kind = (/[=?<>]$/.exec(entry)?.[0] ?? '') as Kind;
    const name = kind ? entry.slice(0, -1) : entry;
    if (!/^-[^-]/.test(name) || entries.includes('!')) kinds.set(name, kind);
    else for (const letter of name.slice(1)) kinds.set(`-${letter}`, kind);
  }
  return kinds;
}

export function parseOptions(args: Arg[], listing: string): Options {
  const kinds = readListing(listing);
  const lenient = kinds.has('*');
  const found: [string, Arg][] = [];
  const named = (names: string) => found.filter(([name]) => words(names).includes(name));
  const options: Options = {
    operands: [],
    unknown: [],
    files: [],
    has: (names) => named(names).length > 0,
    values: (names) => named(names).map(([, value]) => value),
  };
  let at = 0;
  const take = (name: string, arg: Arg, attached: string | undefined) => {
    const kind = kinds.get(name);
    if (kind === undefined && !lenient) options.unknown.push(arg);
    const follows = attached === undefined && kind && kind !== '?';
    const value = (follows ? args[++at] : undefined) ?? withText(arg, attached ?? '');
    found.push([name, value]);
    if (kind === '<' || kind === '>') options.files.push([kind === '<' ? 'read' : 'overwrite', value]);
  };

  for (; at < args.length; at++) {
    const arg = args[at];
    if (!arg) break;
    const { text } = arg;
    if (text === '--') {
      options.operands.push(...args.slice(at + 1));
      break;
    }
    if (!text.startsWith('-') || text === '-') {
      if (kinds.has('^')) {
        options.operands.push(...args.slice(at));
        break;
      }
      // It may turn out to be an option.
      if (text.startsWith(HIDDEN) && !lenient) options.unknown.push(arg);
      options.operands.push(arg);
    } else if (text.startsWith('--') || kinds.has('!')) {
      const [typed = '', ...value] = text.split('=');
      // In a strict listing an abbreviation stays unknown, since it may also be short for an unsafe option.
      const full = lenient && !kinds.has(typed) && [...kinds.keys()].find((name) => name.startsWith(typed));
      take(full || typed, arg, value.length ? value.join('=') : undefined);
    } else {
      for (let i = 1; i < text.length; i++) {
        const name = `-${text[i]}`;
        const takesRest = Boolean(kinds.get(name));
        take(name, arg, (takesRest && text.slice(i + 1)) || undefined);
        if (takesRest) break;
      }
    }
  }
  return options;
}

/** Reads the call's options, judges the files that they name, and asks about any that is not listed. */
export function checkOptions(call: Call, listing: string): Options {
  const options = parseOptions(call.args, listing);
  const [unknown] = options.unknown;
  if (unknown) {
    const reason = `Deskhand cannot tell what ${quoted(call.name)} does with ${quoted(unknown.text)}.`;
    call.ask('unknown', reason, 'anything', unknown);
  }
  for (const [access, path] of options.files) if (path.text !== '-') call.touch(access, path);
  return options;
}

export function touchAll(call: Call, access: Access, paths: Arg[]): void {
  for (const path of paths) if (path.text !== '-') call.touch(access, path);
}

/** A program that does no more than this to its operands. Without an access, they are only names or text. */
export function usage(listing: string, access?: Access): Judge {
  return (call) => {
    const { operands } = checkOptions(call, listing);
    if (access) touchAll(call, access, operands);
  };
}

export const harmless: Judge = () => {};

/** The phrase follows the program's name: "installs software". */
export function asks(risk: Risk, phrase: string, scope: Scope = 'anything'): Judge {
  return (call) => call.ask(risk, `${quoted(call.name)} ${phrase}.`, scope);
}

export const unknown: Judge = (call) => {
  call.ask('unknown', `Deskhand cannot tell what ${quoted(call.name)} would do.`);
};

/** A program that only reports, as long as it gets these options and at most so many operands. */
export function reports(listing: string, otherwise: Judge = unknown, operands = 0): Judge {
  return (call) => {
    const options = parseOptions(call.args, listing);
    if (options.unknown.length > 0 || options.operands.length > operands) otherwise(call);
  };
}

/** The empty name, written as '-', is the program without a subcommand. */
export function subcommands(listing: string, table: Programs, otherwise: Judge = unknown): Judge {
  const judges = byName(table);
  return (call) => {
    const options = parseOptions(call.args, `^ ${listing}`);
    const [first, ...args] = options.operands;
    const judge = options.unknown.length > 0 ? otherwise : (judges.get(first?.text ?? '-') ?? otherwise);
    judge({ ...call, name: first ? `${call.name} ${first.text}` : call.name, args });
  };
}
