import { randomBytes } from 'node:crypto';
import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { Failure } from '../../shared/problem.ts';
import { fillSlots } from '../../shared/routines/texts.ts';
import { quote } from '../util/quote.ts';

/** Means nothing special to a shell, nor inside another language's string. */
const SIMPLE = /^[\p{L}\p{M}\p{N}_.@+:,-]+$/u;
const SIMPLE_PATH = /^[\p{L}\p{M}\p{N}_.@+:,/-]+$/u;
/** Whatever follows these is read as code. */
const EVALUATES =
  /^(eval|trap|let|alias|ssh|su|watch|parallel|at|batch|tmux|screen|declare|typeset|unset|sqlite3|psql|mysql)$/;
/** These take a program as their first operand. */
const SCRIPTED = /^(sed|[gm]?awk|jq|bc|dc)$/;
/** These take one after an option such as -c, or else from their input. */
const INTERPRETS =
  /^((ba|da|z|k|fi|pw)?sh|python[\d.]*|perl|ruby|node|php|lua|Rscript|.*term(inal)?|script|flock|env|xargs|source)$/;
/** Their operands are only ever text. */
const PRINTS = /^(echo|printf|test|\[)$/;

type Command = Extract<SyntaxNode, { type: 'Command' }>;
type Span = { pos: number; end: number };

interface Slot extends Span {
  kind: string;
  name: string;
  value: string;
}

const holds = (outer: Span, inner: Span): boolean => outer.pos <= inner.pos && inner.end <= outer.end;
const wordsOf = ({ name, args }: Command): (Span & { value: string })[] =>
  [...(name ? [name] : []), ...args].map((word) => ({
    pos: word.pos,
    end: word.end,
    value: word.type === 'Word' ? word.value : word.text,
  }));
const programOf = (word: { value: string }): string => word.value.replace(/.*\//, '');

/** The nodes that enclose a place, outermost first. A here-document's body lies outside its command's own span. */
function pathTo(node: SyntaxNode, place: Span): SyntaxNode[] {
  let below: SyntaxNode[] = [];
  forEachChild(node, (child) => {
    if (below.length === 0) below = pathTo(child, place);
  });
  return below.length > 0 || holds(node, place) ? [node, ...below] : [];
}

function runsItsInput(command: Command): boolean {
  const words = wordsOf(command);
  if (PRINTS.test(command.name?.value ?? '')) return false;
  return words.some((word, index) => {
    const program = programOf(word);
    const operands = words.slice(index + 1).filter(({ value }) => !/^(-|\/dev\/stdin$)/.test(value));
    return (
      EVALUATES.test(program) || program === 'xargs' || (INTERPRETS.test(program) && operands.length === 0)
    );
  });
}

function isCodeIn(command: Command, slot: Slot): boolean {
  const words = wordsOf(command);
  const index = words.findIndex((word) => holds(word, slot));
  if (index < 0)
    return command.redirects.some((each) => pathTo(each, slot).length > 0) && runsItsInput(command);
  if (PRINTS.test(command.name?.value ?? '')) return command.name?.value === 'printf' && index === 1;
  return words.slice(0, index).some((word, at) => {
    const between = words.slice(at + 1, index).map(({ value }) => value);
    const program = programOf(word);
    const afterFlag = /^(-[a-zA-Z]*[ceEpS]|--(eval|command|expression))$/.test(between.at(-1) ?? '');
    if (SCRIPTED.test(program)) {
      const operands = between.filter(
        (each, place) => !each.startsWith('-') && !/^-[vF]$/.test(between[place - 1] ?? ''),
      );
      return afterFlag || (operands.length === 0 && between.at(-1) !== '-v');
    }
    return EVALUATES.test(program) || (INTERPRETS.test(program) && afterFlag);
  });
}

/** Whether a program, or the shell itself, would read what stands here as code even though it is quoted. */
function isCode(path: SyntaxNode[], slot: Slot): boolean {
  return path.some((node, depth) => {
    if (node.type === 'Command') return isCodeIn(node, slot);
    if (node.type === 'Script') return Boolean(node.errors?.length) || node.source !== undefined;
    if (node.type === 'CommandExpansion') return node.text.startsWith('`');
    if (node.type === 'TestBinary') return /^-(eq|ne|lt|le|gt|ge)$/.test(node.operator);
    if (node.type === 'Assignment') return node.text.slice(0, slot.pos - node.pos).search(/^\w+\+?=/) < 0;
    if (node.type !== 'Pipeline')
      return /^(Arithmetic|ParameterExpansion|BraceExpansion|Ext)/.test(node.type);
    let feeds = false;
    forEachChild(node, (child) => {
      feeds ||= child.pos > (path[depth + 1]?.pos ?? 0) && child.type === 'Command' && runsItsInput(child);
    });
    return feeds;
  });
}

function refusal({ kind, name }: Slot, why: string, fix: string): Failure {
  return new Failure(`${kind === 'folder' ? `The ${name} folder` : `The ${kind} “${name}”`} ${why}.`, fix);
}

function simple(slot: Slot): string {
  if ((slot.kind === 'folder' ? SIMPLE_PATH : SIMPLE).test(slot.value)) return slot.value;
  throw refusal(
    slot,
    'stands where a command would read it as code, so it may have only letters, digits and _ . @ + : , -',
    'Give such a value, or change the step to pass it as an argument.',
  );
}

/** A value that a program would take for its own name or for an option is no longer data. */
function checkOperand(command: Command, slot: Slot, text: string): void {
  const words = wordsOf(command);
  const index = words.findIndex((word) => holds(word, slot));
  const word = words[index];
  if (!word || slot.kind === 'folder') return;
  if (index === 0) throw refusal(slot, 'stands in place of a program’s name', 'Change the step.');
  const leads = /^["']*$/.test(text.slice(word.pos, slot.pos));
  const safe =
    PRINTS.test(command.name?.value ?? '') || words.slice(0, index).some(({ value }) => value === '--');
  if (leads && !safe && /^-(?![\d.,]+$)/.test(slot.value))
    throw refusal(slot, 'starts with a hyphen, and the command would take it for an option', 'Give another.');
}

export const climbs = (path: string): number => path.split('/').filter((part) => part === '..').length;

/** A value that starts a word may be any path. One further on cannot lead out of its folder. */
function checkPath(slot: Slot, text: string): void {
  const bare = (part: RegExpExecArray | null): string => part?.[0].replace(/["']/g, '') ?? '';
  const before = bare(/[^\s=<>]*$/.exec(text.slice(0, slot.pos)));
  const after = bare(/^[^\s;&|<>)]*/.exec(text.slice(slot.end)));
  if (slot.kind !== 'folder' && before && climbs(before + slot.value + after) > climbs(`${before}x${after}`))
    throw refusal(slot, 'leads out of its folder', 'Give it without “..”.');
}

function written(slot: Slot, script: SyntaxNode, text: string): string {
  const path = pathTo(script, slot);
  const { value } = slot;
  const command = path.findLast((node) => node.type === 'Command');
  if (command) checkOperand(command, slot, text);
  const [inner, outer] = [path.at(-1)?.type === 'Literal' ? path.at(-2) : path.at(-1), path.slice(0, -1)];
  // A backslash or a dollar just before it would change what a quote means.
  if (/[\\$]$/.test(text.slice(0, slot.pos)) && inner?.type !== 'SingleQuoted') {
    const amount = /\\\$$/.test(text.slice(0, slot.pos));
    if (!amount) throw refusal(slot, 'follows a backslash or a dollar sign in a command', 'Change the step.');
  }
  if (isCode(path, slot)) return simple(slot);
  switch (inner?.type) {
    case 'SingleQuoted':
      return quote(value).slice(1, -1);
    case 'DoubleQuoted':
      // Single quotes also hold off a terminal's history expansion.
      return /["\\$`!]/.test(value) ? `"${quote(value)}"` : value;
    case 'Word':
      return SIMPLE_PATH.test(value) ? value : quote(value);
    case 'HereDocBody': {
      const delimiter = outer.findLast((node) => node.type === 'HereDoc')?.delimiter;
      const line = /[^\n]*$/.exec(text.slice(0, slot.pos)) + value + /^[^\n]*/.exec(text.slice(slot.end));
      if (
        !delimiter ||
        [line, value].some((each) => each.split('\n').some((part) => part.trim() === delimiter.value))
      )
        throw refusal(slot, 'has a line that would end the command’s text early', 'Give another.');
      return delimiter.quoted ? value : value.replace(/[\\$`]/g, '\\$&');
    }
    default:
      return simple(slot);
  }
}

/** A script without its text. Data never changes that. */
function structureOf(node: SyntaxNode): string {
  const parts: string[] = [];
  forEachChild(node, (child) => void parts.push(structureOf(child)));
  const isText = /^(Literal|SingleQuoted|DoubleQuoted|Glob|HereDocBody)$/.test(node.type);
  return isText ? parts.join('') : `${node.type}(${parts.join('')})`;
}

/**
 * Writes values into a command, each quoted to suit its place, so that the judge and the person see exactly what
 * will run. A value that no quoting could keep as data is refused.
 */
export function bindValues(
  command: string,
  lookUp: (kind: string, name: string) => string | undefined,
  shell: 'bash' | 'powershell' = 'bash',
): string {
  const stem = `slot${randomBytes(6).toString('hex')}n`;
  const found: Omit<Slot, 'pos' | 'end'>[] = [];
  const text = fillSlots(command, (kind, name) => {
    const value = lookUp(kind, name);
    return value === undefined ? undefined : `${stem}${found.push({ kind, name, value }) - 1}n`;
  });
  if (found.length === 0) return text;
  const script = parse(text);
  const bound = text.replace(new RegExp(`${stem}(\\d+)n`, 'g'), (marker, index, pos) => {
    const slot = { kind: '', name: '', value: '', ...found[index], pos, end: pos + marker.length };
    checkPath(slot, text);
    return shell === 'bash' ? written(slot, script, text) : simple(slot);
  });
  if (shell === 'bash' && structureOf(parse(bound)) !== structureOf(script)) {
    throw new Failure('A value would change what a command does, and not just its data.', 'Give another.');
  }
  return bound;
}
