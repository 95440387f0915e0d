import { forEachChild, type HereDoc, parse, type SyntaxNode } from 'unbash';
import { Failure } from '../../../shared/problem.ts';
import { SECRET_PLACEHOLDER } from '../../../shared/secrets.ts';
import { SECRET_PREFIX } from './bash-script.ts';

/** Values that mean nothing special to a shell that reads them as code. */
const PLAIN = /^[\w@%+=:,./-]*$/;
const READS_CODE = /^(?:eval|trap|let|ssh|su|watch|(?:.*\/)?(?:ba|da|z|k)?sh)$/;

/** A command whose placeholders have become variables, so that no character of a value is ever read as code. */
export interface Bound {
  text: string;
  variables: Record<string, string>;
}

/** Swaps each placeholder for a plain word, which parses the same anywhere and is then the variable's name. */
export function nameSecrets(command: string, reveal: (text: string) => string): Bound {
  const variables: Record<string, string> = {};
  const text = command.replace(SECRET_PLACEHOLDER, (placeholder) => {
    const value = reveal(placeholder);
    if (value === placeholder) return placeholder;
    if (value.includes('\0')) {
      throw new Failure(
        `${placeholder} has a NUL character, which a shell cannot hold.`,
        'Store it again without one.',
      );
    }
    const name = `${SECRET_PREFIX}${Object.keys(variables).length}_`;
    variables[name] = value;
    return name;
  });
  return { text, variables };
}

export const SECRET_NAME = new RegExp(`${SECRET_PREFIX}\\d+_`, 'g');

interface Patch {
  pos: number;
  end: number;
  text: string;
}

export function bindSecrets(command: string, reveal: (text: string) => string): Bound {
  const { text, variables } = nameSecrets(command, reveal);
  if (Object.keys(variables).length === 0) return { text, variables };
  const patches: Patch[] = [];
  const done = new Set<string>();
  const namesIn = ({ pos, end }: { pos: number; end: number }): string[] =>
    text.slice(pos, end).match(SECRET_NAME) ?? [];

  function rewrite(node: { pos: number; end: number }, change: (source: string) => string): void {
    for (const name of namesIn(node)) done.add(name);
    patches.push({ pos: node.pos, end: node.end, text: change(text.slice(node.pos, node.end)) });
  }

  function refuseUnlessPlain(node: { pos: number; end: number }): void {
    if (namesIn(node).every((name) => PLAIN.test(variables[name] ?? ''))) return;
    throw new Failure(
      'A secret stands where its value would be read as code, so the command was not run.',
      `Pass it in a variable or on stdin: VALUE={{secret:NAME}} bash -c 'use "$VALUE"'.`,
    );
  }

  /** A quoted here-document expands nothing, so it becomes an unquoted one with everything else escaped. */
  function unquote({ delimiter, body, closing }: HereDoc): void {
    if (!delimiter || namesIn(body).length === 0) return;
    const word = `_dh_end_${body.pos}`;
    rewrite(delimiter, () => word);
    rewrite(body, (source) =>
      source.replace(/[\\$`]/g, '\\$&').replace(SECRET_NAME, (name) => `\${${name}}`),
    );
    if (closing) rewrite(closing, () => word);
  }

  function visit(node: SyntaxNode): void {
    if (node.type === 'HereDoc' && node.delimiter?.quoted) unquote(node);
    else if (node.type === 'SingleQuoted' || node.type === 'AnsiCQuoted') {
      const reopen = node.type === 'SingleQuoted' ? "'" : "$'";
      rewrite(node, (source) => source.replace(SECRET_NAME, (name) => `'"\${${name}}"${reopen}`));
    } else if (node.type === 'Script' && (node.source !== undefined || node.errors?.length)) {
      // Its positions cannot be trusted: it has a syntax error, or is in backticks with escapes.
      if (!(node.source ?? text.slice(node.pos, node.end)).includes(SECRET_PREFIX)) return;
      throw new Failure(
        `The command has a secret in it and ${node.errors?.[0] ? `is not valid (${node.errors[0].message})` : 'uses backticks with escapes'}, so it was not run.`,
        'Check its quotes, and use $(…) for backticks.',
      );
    } else {
      if (node.type === 'ArithmeticExpansion' || node.type === 'ArithmeticCommand') refuseUnlessPlain(node);
      if (node.type === 'Command') codeIn(node).forEach(refuseUnlessPlain);
      forEachChild(node, visit);
    }
  }
  visit(parse(text));

  let patched = text;
  for (const patch of patches.sort((a, b) => b.pos - a.pos)) {
    patched = patched.slice(0, patch.pos) + patch.text + patched.slice(patch.end);
  }
  // This form is one literal word whether it is bare, in double quotes or in an unquoted here-document.
  // A backslash or a dollar just before it is escaped, or it would join the expansion.
  const expand = (match: string, slashes: string, dollar: string, name: string): string => {
    if (done.has(name)) return match;
    const escaped = slashes.length % 2 === 1;
    return `${slashes}${escaped === (dollar === '') ? '\\' : ''}${dollar}\${${name}+"$${name}"}`;
  };
  return {
    text: patched.replace(new RegExp(`(\\\\*)(\\$?)(${SECRET_NAME.source})`, 'g'), expand),
    variables,
  };
}

/** The parts of a command that another shell would read as code. */
function codeIn(command: Extract<SyntaxNode, { type: 'Command' }>): { pos: number; end: number }[] {
  const name = command.name?.value ?? '';
  if (!READS_CODE.test(name)) return [];
  if (!name.endsWith('sh') || name === 'ssh') return [...command.args];
  const flag = command.args.findIndex((word) => /^-[a-z]*c$/.test(word.text));
  if (flag >= 0) return command.args.slice(flag + 1, flag + 2);
  const runsFile = command.args.some((word) => !word.text.startsWith('-'));
  return runsFile
    ? []
    : command.redirects.map((redirect) => (redirect.type === 'HereDoc' ? redirect.body : redirect));
}
