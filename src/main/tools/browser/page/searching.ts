import type { Aiming } from './aiming.ts';
import type { Dom } from './dom.ts';
import type { Control, Reading } from './reading.ts';

export interface Search {
  ref?: number;
  selector?: string;
  text?: string;
  /** What is wanted, where that is not just anything on show. */
  of?: 'field' | 'upload';
}

/** The best matches in one document; a lower rank is better. Only the first few are spelt out. */
export interface Found {
  rank: number;
  refs: number[];
  samples: { control: Control; beside: string }[];
}

/** Finds elements by ref, CSS or words. */
export function searchingKit(dom: Dom, reading: Reading, aiming: Aiming) {
  const MOST_SAMPLES = 10;
  const everywhere = (): Element[] => [dom.page.documentElement];

  function byCss(selector: string): Element[] {
    try {
      return dom.select(selector);
    } catch {
      return [];
    }
  }

  /** A whole label comes before CSS, since “Address” and “Title” are names of tags too. Part of one comes last. */
  function bySelector(
    { selector = '', text, of }: Search,
    selected?: Element[],
  ): { rank: number; found: Element[] } {
    const isWords = !selected && !/^[#.[*:]/.test(selector) && (of === 'field' || !/^[a-z]/.test(selector));
    const labelled = () => aiming.byText(selector, everywhere(), of === 'field');
    const first = isWords ? labelled() : undefined;
    if (first?.rank === 0) return first;
    const all = (selected?.map(dom.guarded) ?? byCss(selector)).map((each) => dom.drawnFor(each) ?? each);
    const unseen = (element: Element): boolean => of === 'upload' && element.matches('input[type=file]');
    const found = text ? all : [...new Set([...aiming.usableAmong(all), ...all.filter(unseen)])];
    const fields = of === 'field' ? found.filter(dom.isField) : [];
    if (found.length > 0 || selected) return { rank: 0.5, found: fields.length > 0 ? fields : found };
    const worded = first ?? labelled();
    return { rank: worded.rank + 1, found: isWords || worded.rank < 2 ? worded.found : [] };
  }

  /** `selected` are the selector's matches, where it is not plain CSS. */
  function find(search: Search, selected?: Element[]): Found {
    const { ref, selector, text } = search;
    const own = ref ? [reading.element(ref) ?? []].flat() : everywhere();
    const scopes = !ref && selector ? bySelector(search, selected) : { rank: 0, found: own };
    const shown = ref && !text && search.of !== 'upload' ? aiming.usableAmong(own) : scopes.found;
    const { rank, found } = text ? aiming.byText(text, scopes.found) : { rank: scopes.rank, found: shown };
    const samples = found.slice(0, MOST_SAMPLES).map((element) => {
      const words = dom.textOf(element);
      const row = found.length > 1 && dom.lineage(element).find((each) => dom.textOf(each) !== words);
      return { control: reading.control(element), beside: row ? dom.textOf(row) : '' };
    });
    return { rank, refs: found.map(reading.refOf), samples };
  }

  /** The first controls on show, and whether this document handed out a ref. */
  function present(ref: number, most: number): { gave: boolean; controls: Control[] } {
    const all = [...dom.inside(dom.page.documentElement)].filter(dom.roleOf);
    // Links come last, or a site's menus would crowd out its form.
    const isLink = (element: Element) => Number(dom.roleOf(element) === 'link');
    const shown = aiming.usableAmong(all).sort((a, b) => isLink(a) - isLink(b));
    return { gave: reading.gave(ref), controls: shown.slice(0, most).map(reading.control) };
  }

  function focused(): { ref: number; isFrame: boolean } {
    const element = dom.focused();
    return { ref: reading.refOf(element), isFrame: element.matches('iframe, frame') };
  }

  return { find, present, focused, root: () => reading.refOf(dom.page.documentElement) };
}
