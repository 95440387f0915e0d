import type { Frame } from 'playwright-core';
import { shorten } from '../../../shared/text.ts';
import type { LocalFiles } from './addresses.ts';
import type { Control, Piece } from './page/reading.ts';
import type { PageScripts } from './page-scripts.ts';

export type Format = 'text' | 'html';
export type Redact = (text: string) => string;

const KINDS: Record<string, string> = {
  'push button': 'button',
  'toggle button': 'toggle',
  'check box': 'checkbox',
  'radio button': 'radio',
  'combo box': 'select',
  'menu item': 'option',
  'list item': 'option',
  'page tab': 'tab',
  'password text': 'password',
  entry: 'field',
};
const MOST_OPTIONS = 25;

/** What the model is told that a control is, and is called. */
export function listedName({ kind, name }: Control, redact: Redact): { kind: string; name: string } {
  return { kind: KINDS[kind] ?? kind, name: shorten(redact(name), 200) };
}

/** `[e4 field "Email" = "a@example.com"]`. Secrets go before anything is cut, which could split one. */
export function controlText(control: Control, redact: Redact = (text) => text): string {
  const { ref, value, link, options = [], states } = control;
  const { kind, name } = listedName(control, redact);
  const cut = (text: string, length: number): string => shorten(redact(text), length);
  const listed = options.slice(0, MOST_OPTIONS).map((option) => cut(option, 60));
  if (options.length > MOST_OPTIONS) listed.push(`${options.length - MOST_OPTIONS} more`);
  const parts = [
    `e${ref}`,
    kind,
    name && `"${name}"`,
    value &&
      `= "${redact(value)
        .replace(/\r?\n/g, '↵')
        .replace(/ {2,}/g, (run) => '\u00a0'.repeat(run.length))}"`,
    link && !/^javascript:|#$/.test(link) && cut(link, 80),
    listed.length > 0 && `(${listed.join(' | ')})`,
    ...states,
  ];
  return `[${parts.filter(Boolean).join(' ')}]`;
}

interface Request {
  scripts: PageScripts;
  localFiles: LocalFiles;
  format: Format;
  /** Reading stops some way past this many characters. */
  limit: number;
}

/** The pieces of a document, or of some of its elements, with each frame's in its place. */
export async function readContent(
  frame: Frame,
  refs: number[] | undefined,
  request: Request,
): Promise<Piece[]> {
  const { scripts, format, limit } = request;
  const pieces = await scripts.askInTurn(frame, 'read', refs, format, limit);
  const all: Piece[][] = [];
  let length = 0;
  for (const piece of pieces ?? []) {
    if (length > 4 * limit) break;
    const part =
      typeof piece === 'string' || piece.kind !== 'frame' ? [piece] : await readInner(frame, piece, request);
    length += part[0] === piece ? 0 : joined(part).length;
    all.push(part);
  }
  return all.flat();
}

async function readInner(outer: Frame, control: Control, request: Request): Promise<Piece[]> {
  const inner = await request.scripts.innerFrame(outer, control.ref);
  const usable = inner && (await request.localFiles.mayUse(inner.url()));
  const content = usable ? await readContent(inner, undefined, request) : [];
  return joined(content).trim() ? ['\n', control, '\n', ...content, '\n[end of frame]\n'] : [];
}

function joined(pieces: readonly Piece[], redact?: Redact): string {
  return pieces
    .map((piece) => (typeof piece === 'string' ? piece : ` ${controlText(piece, redact)} `))
    .join('');
}

export function contentText(pieces: readonly Piece[], redact: Redact): string {
  const text = redact(joined(pieces, redact));
  const lines = text.split('\n').map((line) => line.replace(/[ \t]+/g, ' ').replace(/^ | $/g, ''));
  return lines
    .filter((line) => line.trim())
    .join('\n')
    .replaceAll('\u00a0', ' ');
}

/** At most `length` characters from `offset`, counting the line that says how to read on. */
export function excerpt(text: string, offset: number, length: number): string {
  if (text.length - offset <= length) return text.slice(offset).toWellFormed();
  const more = (end: number): string => `\n[More follows: use offset ${end}.]`;
  const room = text.slice(offset, offset + length - more(offset + length).length);
  // Neither a control nor a character is cut in two, unless it fills the whole room.
  const whole = room.replace(/\[(e\d*( [^\]\n]*)?)?$|[\ud800-\udbff]$/, '') || room;
  return whole.toWellFormed() + more(offset + whole.length);
}
