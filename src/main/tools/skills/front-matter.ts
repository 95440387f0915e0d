import { stripVTControlCharacters } from 'node:util';
import { parseDocument } from 'yaml';
import { SKILL_LIMITS } from '../../../shared/library.ts';
import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';

export interface SkillText {
  /** Fit to be a folder's name. */
  name: string;
  description: string;
  /** The instructions, without the front matter. */
  body: string;
  /** Its author wants it used only when the person asks for it. */
  onRequest: boolean;
  /** Keys that grant permissions or run commands in other programs. */
  ignored: string[];
}

const GRANTING_KEYS = ['allowed-tools', 'hooks', 'approval-class', 'permissions'];
const NAME_LENGTH = 64;
const KEY = /^["']?([\p{L}\d_][\p{L}\d_.-]*)["']?\s*[:：](?!\/\/)(.*)$/su;

/** Reads a SKILL.md, or throws a Failure that says why it cannot be used. */
export function parseSkill(text: string, folderName: string): SkillText {
  const lines = text
    .toWellFormed()
    .replace(/^\ufeff+/, '')
    .split(/\r{0,2}\n|\r/);
  const { head, body } = split(lines);
  if (!body) throw new Failure('SKILL.md has no instructions.', 'Write them below the front matter.');
  const fields = readFields(head.map(stripVTControlCharacters));
  const name = slug(fields.get('name')?.replace(/\s#.*|^[^\s/]+\/[^\s@]+@/g, '') ?? '') || slug(folderName);
  if (!name) throw new Failure('The skill has no usable name.', 'Add a line such as “name: my-skill”.');
  const stated = [fields.get('description'), fields.get('when-to-use')].filter(Boolean).join(' ');
  return {
    name,
    description: shorten(stated.trim() || firstParagraph(body), SKILL_LIMITS.descriptionCharacters),
    body,
    onRequest: /^(true|yes)\b/i.test(fields.get('disable-model-invocation') ?? ''),
    ignored: GRANTING_KEYS.filter((key) => fields.has(key)),
  };
}

function split(lines: string[]): { head: string[]; body: string } {
  const bodyFrom = (index: number): string => lines.slice(index).join('\n').trim();
  const start = lines.findIndex((line) => line.trim() !== '');
  const opening = /^(\s*)-{3,}\s*$/.exec(lines[start] ?? '');
  if (!opening) return { head: [], body: bodyFrom(0) };
  // A rule that is indented further belongs to a block of text.
  const closing = new RegExp(`^\\s{0,${opening[1]?.length}}(-{3,}|\\.{3})\\s*$`);
  const end = lines.findIndex((line, index) => index > start && closing.test(line));
  if (end < 0) {
    throw new Failure('The front matter of SKILL.md never ends.', 'Put a line with only --- after it.');
  }
  return { head: lines.slice(start + 1, end), body: bodyFrom(end + 1) };
}

/**
 * The top-level fields as text. Each is read alone, because much real front matter is not valid YAML, and a
 * fault in a field that is never used must not cost the others.
 */
function readFields(head: string[]): Map<string, string> {
  const whole = head.join('\n').trim().startsWith('{') ? readYaml(head.join('\n')) : undefined;
  const entries =
    whole && typeof whole === 'object'
      ? Object.entries(whole).map(([key, value]) => ({ key, value: typeof value === 'string' ? value : '' }))
      : groupByKey(head).map(({ key, lines }) => ({ key, value: readValue(lines) }));
  return new Map(entries.map(({ key, value }) => [key.toLowerCase().replaceAll('_', '-'), value]));
}

function groupByKey(head: string[]): { key: string; lines: string[] }[] {
  const indentOf = (line: string): number => line.length - line.trimStart().length;
  const margin = indentOf(head.find((line) => KEY.test(line.trim())) ?? '');
  const groups: { key: string; lines: string[] }[] = [];
  for (const line of head) {
    const outermost = indentOf(line) <= margin;
    const [, key, rest = ''] = (outermost && KEY.exec(line.trimStart())) || [];
    if (key) groups.push({ key, lines: [rest.trimStart()] });
    else if (!outermost || (!line.trimStart().startsWith('#') && groups.at(-1)?.key !== 'name')) {
      // People wrap a description without indenting it, but never a name.
      groups.at(-1)?.lines.push(line);
    }
  }
  return groups;
}

/** Line breaks are not kept, since every field that is used is one line. */
function readValue([first = '', ...rest]: string[]): string {
  const joined = (lines: string[]): string => lines.join(' ').replace(/\s+/g, ' ').trim();
  if (/^[|>][-+\d]{0,2}\s*(#.*)?$/.test(first)) return joined(rest);
  const value = joined([first, ...rest]);
  const quoted = /^["']/.test(value) ? readYaml([first, ...rest].join('\n ')) : undefined;
  if (typeof quoted === 'string') return quoted;
  // YAML would also end the text at “issue #12”, which nobody means.
  return (
    /^(?:"([^"]*)"|'(.*)'|“([^”]*)”)$/s.exec(value)?.slice(1).join('') ?? value.replace(/(^|\s)#\s.*/s, '')
  );
}

function readYaml(text: string): unknown {
  try {
    const document = parseDocument(text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' });
    return document.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    return undefined;
  }
}

function slug(name: string): string {
  const words = name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu);
  return (words ?? [])
    .join('-')
    .slice(0, NAME_LENGTH)
    .replace(/-?\p{Surrogate}?$/u, '');
}

function firstParagraph(body: string): string {
  const prose = body.replace(/^#{1,6}\s.*$/gm, '').trim();
  return prose.split(/\n\s*\n/)[0] || body.replace(/^#+\s/gm, '');
}
