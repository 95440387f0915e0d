import {
  type AndOr,
  type Assignment,
  type Command,
  type For,
  forEachChild,
  type ParsedScript,
  type Pipeline,
  parse,
  type Redirection,
  type SyntaxNode,
  type Word,
} from 'unbash';
import type { Span } from '../../../shared/actions/verdicts.ts';
import { ANY } from '../paths.ts';
import { type Arg, fork, HIDDEN, type Input, quoted } from './call.ts';
import { type Expander, expand, expandWhole, join, literalText } from './expand.ts';
import { assign, type Context, deeper, invoke } from './invoke.ts';
import { hidesCode, isSecretName, merge, valueOfVariable } from './variables.ts';

const spanOf = (node: { pos: number; end: number }, context: Context): Span =>
  context.span ?? { start: node.pos, end: node.end };

function expander(context: Context): Expander {
  const { home } = context.report.surroundings.reach;
  return {
    home,
    variable: (name) => valueOfVariable(name, context.shell, home),
    inspect: (node) => walk(node, context),
  };
}

function argsOf(word: Word, context: Context): Arg[] {
  return expand(word, expander(context)).map((text) => ({ text, span: spanOf(word, context) }));
}

function puzzle(reason: string, node: SyntaxNode, context: Context): void {
  context.report.ask('unknown', reason, 'anything', spanOf(node, context));
}

export function walkSource(source: string, context: Context): void {
  context.report.spend(source.length >> 5);
  walk(parse(source), context);
}

function walkChildren(node: SyntaxNode, context: Context): undefined {
  forEachChild(node, (child) => walk(child, context));
}

/** For what may or may not run. Says whether it left the shell different. */
function perhaps(node: SyntaxNode, context: Context): boolean {
  const shell = fork(context.shell);
  context.report.spend(shell.variables.size >> 3);
  walk(node, { ...context, shell });
  return merge(context.shell, shell);
}

function walk(node: SyntaxNode, outer: Context): undefined {
  const context = deeper(outer);
  const { shell } = context;
  switch (node.type) {
    case 'Script':
      return walkScript(node, context);
    case 'Statement':
      return walk(node.command, node.background ? { ...context, shell: fork(shell) } : context);
    case 'Command':
      return void walkCommand(node, context);
    case 'Pipeline':
      return walkPipeline(node, context);
    case 'AndOr':
      return walkAndOr(node, context);
    case 'Redirected':
      return walk(node.command, { ...context, input: redirect(node.redirects, context) });
    case 'Subshell':
    case 'Coproc':
      return walkChildren(node, { ...context, shell: fork(shell) });
    case 'CommandExpansion':
    case 'ProcessSubstitution':
    case 'ArithmeticCommandExpansion': {
      if (!node.script) break;
      const span = node.script.source === undefined ? context.span : spanOf(node, context);
      return walk(node.script, { ...context, shell: fork(shell), span });
    }
    case 'If':
    case 'Case':
      forEachChild(node, (child) => {
        const certain = node.type === 'If' && child === node.clause;
        (certain ? walk : perhaps)(child, context);
      });
      return;
    case 'For':
      return walkFor(node, context);
    case 'Select':
      assign(node.name.value, HIDDEN, false, spanOf(node.name, context), context);
      return repeat(node, context);
    case 'While':
    case 'ArithmeticFor':
      return repeat(node, context);
    case 'Function':
      puzzle(`It defines ${quoted(node.name.value)}, which changes what later commands mean.`, node, context);
      perhaps(node.body, { ...context, shell: { cwd: '', variables: new Map() } });
      return;
    case 'SimpleExpansion':
      checkVariable(node.text.slice(1), node, context);
      return;
    case 'ParameterExpansion': {
      const { operation, parameter } = node;
      if (node.prefix !== '#' && !operation?.operator.endsWith('+')) checkVariable(parameter, node, context);
      if (operation?.operator.endsWith('=')) assign(parameter, HIDDEN, false, spanOf(node, context), context);
      const evaluates = operation?.type === 'Unknown' || node.text.endsWith('@P}');
      if (evaluates || (node.prefix === '!' && !node.index)) {
        puzzle(`Deskhand cannot tell what ${quoted(node.text)} stands for.`, node, context);
      }
      break;
    }
    case 'ArithmeticBinary':
    case 'ArithmeticUnary': {
      const target = node.type === 'ArithmeticBinary' ? node.left : node.operand;
      if (target.type === 'ArithmeticWord' && /^(\+\+|--|([-+*/%&|^]|<<|>>)?=)$/.test(node.operator)) {
        assign(target.value.replace(/\[.*/s, ''), ANY, false, spanOf(node, context), context);
      }
      break;
    }
    case 'Word':
    case 'ArithmeticWord':
      // Words get here only from tests, subscripts and sums, where Bash may evaluate their text.
      if (hidesCode(node.parts ? literalText(node.parts) : node.value))
        puzzle('It hides a command in a subscript.', node, context);
      break;
  }
  walkChildren(node, context);
}

function walkScript(script: ParsedScript, context: Context): undefined {
  const [error] = script.errors ?? [];
  if (error) {
    const span = context.span ?? { start: script.pos, end: script.end };
    context.report.ask('unknown', `It is not valid Bash (${error.message.slice(0, 80)}).`, 'always', span);
  }
  walkChildren(script, context);
}

function checkVariable(name: string, node: SyntaxNode, context: Context): void {
  if (context.shell.variables.has(name)) return;
  context.report.usesState ||= !['HOME', 'PWD', 'USER', '?'].includes(name);
  context.report.reachesDeskhand ||= name === 'DESKHAND_HOME';
  if (!isSecretName(name)) return;
  const reason = `It uses ${quoted(`$${name}`)}, which may hold a credential.`;
  context.report.ask('credential', reason, 'session', spanOf(node, context));
}

/** A later round starts with whatever an earlier one changed, so go round until nothing more is lost. */
function repeat(node: SyntaxNode, context: Context): undefined {
  for (let before = ''; ; ) {
    const round = { ...context, shell: fork(context.shell) };
    walkChildren(node, round);
    const changed = merge(context.shell, round.shell);
    const after = JSON.stringify([context.shell.cwd, ...context.shell.variables]);
    if (!changed || after === before) return;
    before = after;
  }
}

function walkFor(node: For, context: Context): undefined {
  const values = node.wordlist?.flatMap((word) => argsOf(word, context).map((arg) => arg.text)) ?? [HIDDEN];
  for (const value of values.length > 0 ? values : [HIDDEN]) {
    assign(node.name.value, value, false, spanOf(node.name, context), context);
    // A wildcard stands for many rounds.
    if (perhaps(node.body, context)) repeat(node.body, context);
  }
  context.shell.variables.set(node.name.value, HIDDEN);
}

function walkAndOr(node: AndOr, context: Context): undefined {
  const running = { ...context, shell: fork(context.shell) };
  node.commands.forEach((command, i) => {
    const changesWay = i > 1 && node.operators[i - 1] !== node.operators[i - 2];
    if (changesWay || node.operators[i - 1] === '||') running.shell = fork(context.shell);
    walk(command, running);
    if (i === 0) Object.assign(context.shell, fork(running.shell));
    else merge(context.shell, running.shell);
  });
}

function walkPipeline({ commands }: Pipeline, context: Context): undefined {
  let { input } = context;
  for (const command of commands) {
    const inner = { ...context, input, shell: commands.length > 1 ? fork(context.shell) : context.shell };
    input = {};
    if (command.type === 'Command') input.words = walkCommand(command, inner);
    else walk(command, inner);
  }
}

function redirect(redirects: readonly Redirection[], context: Context): Input | undefined {
  let { input } = context;
  for (const node of redirects) {
    const span = spanOf(node, context);
    if (node.descriptor?.type === 'FileDescriptorVariable')
      assign(node.descriptor.name, ANY, false, span, context);
    if (node.type !== 'Redirect') {
      const from = expander(context);
      let text = '';
      if (node.type === 'HereDoc') text = node.body.parts ? join(node.body.parts, from) : node.body.text;
      else if (node.target) text = expandWhole(node.target, from);
      // Bash takes escapes out of an unquoted document, so its text is not quite what a program gets.
      const escaped = node.type === 'HereDoc' && !node.delimiter?.quoted && node.body.text.includes('\\');
      input = node.descriptor ? {} : { text: { text: escaped ? text + HIDDEN : text, span } };
      continue;
    }
    for (const { text } of node.target ? argsOf(node.target, context) : []) {
      const reads = node.operator === '<' || node.operator === '<&';
      if (node.operator.startsWith('<') && text !== '/dev/null') input = {};
      if (node.operator.endsWith('&') && /^(\d+-?|-)$/.test(text)) continue;
      const access = reads ? 'read' : /^(&?>>|<>)$/.test(node.operator) ? 'change' : 'overwrite';
      context.report.touch(access, { text, span }, context.shell.cwd);
    }
  }
  return input;
}

function valueAssigned(node: Assignment, context: Context): string {
  if (node.index) walk(node.index, context);
  if (node.value.type !== 'Word') walk(node.value, context);
  const value = node.value.type === 'Word' ? expandWhole(node.value, expander(context)) : HIDDEN;
  return node.append || node.index ? HIDDEN + value : value;
}

function walkCommand(node: Command, context: Context): string[] | undefined {
  const argv = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
    word.type === 'Word'
      ? argsOf(word, context)
      : [{ text: `${word.name}=${valueAssigned(word, context)}`, span: spanOf(word, context) }],
  );
  const input = redirect(node.redirects, context);
  const scope = node.name ? { ...context, shell: fork(context.shell) } : context;
  for (const item of node.prefix) {
    if (item.type !== 'Assignment') continue;
    const value = valueAssigned(item, scope);
    if (item.name === 'IFS' && argv[0]?.text === 'read') continue;
    assign(item.name, value, Boolean(node.name), spanOf(item, context), scope);
  }
  const output = invoke(argv, { ...context, input });
  // With standard output or errors redirected, what comes down the pipe may be something else.
  return node.redirects.every((each) => each.type === 'Redirect' && each.descriptor) ? output : undefined;
}
