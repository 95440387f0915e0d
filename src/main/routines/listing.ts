import type { Listed } from '../../shared/routines/routines.ts';

const CONTROL = /\[e(\d+) ([\w-]+)(?: "(.*?)")?(?=\]| [=(/a-z]).*?\](?= |$)/g;

export interface ListedControl extends Required<Listed> {
  ref: string;
  inTable: boolean;
}

/** The controls in what the browser tools told of a page, each with the words of its line. */
export function controlsListedIn(text: string): ListedControl[] {
  let above = '';
  return text.split('\n').flatMap((line) => {
    const found = [...line.matchAll(CONTROL)];
    const words = (keepLinks: boolean, except?: string): string =>
      line
        .replace(CONTROL, (_, ref, kind, name = '') =>
          keepLinks && kind === 'link' && ref !== except ? name : '',
        )
        .replace(/^ in “(.*)”$/, '$1')
        .replace(/[|#\s]+/g, ' ')
        .trim();
    // A card has its button on a line of its own, under its words.
    const controls = found.map(([, ref = '', kind = '', name = '']) => ({
      ref: `e${ref}`,
      kind,
      name,
      row: words(true, ref) || above,
      inTable: line.includes(' | ') && kind !== 'select',
    }));
    above = words(false) || above;
    return controls;
  });
}

/** A list of matches gives a row with its buttons' words, and the page's text gives it without. */
export function rowWords(row: string, controlName: string): string {
  return row.replaceAll(controlName, '').replace(/\s+/g, ' ').trim();
}
