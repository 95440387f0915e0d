import type { ListedControl } from '../tool.ts';
import { listedName, type Redact } from './content.ts';
import type { Control, Piece } from './page/reading.ts';

function linesOf(pieces: readonly Piece[]): Piece[][] {
  const lines: Piece[][] = [[]];
  for (const piece of pieces) {
    const [first = '', ...rest] = typeof piece === 'string' ? piece.split('\n') : [piece];
    lines.at(-1)?.push(first);
    for (const each of rest) lines.push([each]);
  }
  return lines;
}

/** The controls among the pieces of a page, each with the words of its line. */
export function listControls(pieces: readonly Piece[], redact: Redact = (text) => text): ListedControl[] {
  const counts = new Map<string, number>();
  let above = '';
  const controls = linesOf(pieces).flatMap((line) => {
    const text = (shown: (control: Control) => string): string =>
      line.map((piece) => (typeof piece === 'string' ? piece : ` ${shown(piece)} `)).join('');
    const words = (shown: (control: Control) => string): string =>
      redact(text(shown))
        .replace(/[|#\s]+/g, ' ')
        .trim();
    const inTable = /\S\s+\|\s+\S/.test(text(({ kind }) => kind));
    const found = line
      .filter((piece) => typeof piece !== 'string')
      .map((control) => {
        const { kind, name } = listedName(control, redact);
        counts.set(`${kind} ${name}`, (counts.get(`${kind} ${name}`) ?? 0) + 1);
        // A card has its button on a line of its own, under its words.
        const beside =
          words((other) =>
            other.kind === 'link' && other !== control ? listedName(other, redact).name : '',
          ) || above;
        // A list of matches gives a row with its buttons' words, and the page's text gives it without.
        const row = beside.replaceAll(name, '').replace(/\s+/g, ' ').trim();
        // A table's only row has no twin today, but its button still belongs to that row alone.
        return {
          ref: control.ref,
          kind,
          name,
          row,
          needsRow: inTable && (kind === 'button' || kind === 'checkbox'),
        };
      });
    above = words(() => '') || above;
    return found;
  });
  for (const each of controls) each.needsRow ||= counts.get(`${each.kind} ${each.name}`) !== 1;
  return controls;
}
