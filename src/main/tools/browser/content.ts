import type { Frame } from 'playwright-core';
import { shorten } from '../../../shared/text.ts';
import type { LocalFiles } from './addresses.ts';
import type { Kits } from './kits.ts';
import type { Control } from './page/reading.ts';

export type Format = 'text' | 'html';
type Redact = (text: string) => string;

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

/** `[e4 field "Email" = "a@example.com"]`. Secrets go before anything is cut, which could split one. */
export function controlText(control: Control, redact: Redact = (text) => text): string {
  const { ref, kind, name, value, link, options = [], states } = control;
  const cut = (text: string, length: number): string => shorten(redact(text), length);
  const listed = options.slice(0, MOST_OPTIONS).map((option) => cut(option, 60));
  if (options.length > MOST_OPTIONS) listed.push(`${options.length - MOST_OPTIONS} more`);
  const parts = [
    `e${ref}`,
    KINDS[kind] ?? kind,
    name && `"${cut(name, 200)}"`,
    value && `= "${shorten(redact(value).replace(/\r?\n/g, '↵'), 1000)}"`,
    link && !/^javascript:|#$/.test(link) && cut(link, 80),
    listed.length > 0 && `(${listed.join(' | ')})`,
    ...states,
  ];
  return `[${parts.filter(Boolean).join(' ')}]`;
}

interface Request {
  kits: Kits;
  localFiles: LocalFiles;
  format: Format;
  /** Reading stops some way past this many characters. */
  limit: number;
  redact: Redact;
}

async function readFrame(frame: Frame, refs: number[] | undefined, request: Request): Promise<string> {
  const { kits, localFiles, format, limit, redact } = request;
  const pieces = await kits.numbering(frame, (kit) =>
    kit.evaluate(
      ({ dom: { page }, reading }, { refs, format, limit }) => {
        const roots = refs?.map(reading.element) ?? [page.body ?? page.documentElement];
        return roots.flatMap((root) => (root ? [...reading[format](root, limit), '\n'] : []));
      },
      { refs, format, limit },
    ),
  );
  let text = '';
  for (const piece of pieces ?? []) {
    if (text.length > 4 * limit) break;
    if (typeof piece === 'string') text += piece;
    else if (piece.kind !== 'frame') text += ` ${controlText(piece, redact)} `;
    else {
      const inner = await (await kits.element(frame, piece.ref))?.contentFrame();
      const usable = inner && (await localFiles.mayUse(inner.url()));
      const content = usable ? await readFrame(inner, undefined, request) : '';
      if (content.trim()) text += `\n${controlText(piece, redact)}\n${content}\n[end of frame]\n`;
    }
  }
  return text;
}

/** The text of a document, or of some of its elements, with each frame's in its place. */
export async function readContent(
  frame: Frame,
  refs: number[] | undefined,
  request: Request,
): Promise<string> {
  const text = request.redact(await readFrame(frame, refs, request));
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
