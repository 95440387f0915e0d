import type { Aiming } from './aiming.ts';
import type { Dom } from './dom.ts';
import type { Control, Reading } from './reading.ts';

export interface Search {
  ref?: number;
  selector?: string;
  text?: string;
  /** What is wanted, where that is not just anything on show. */
  of?: 'field' | 'upload';
  /** The radio button that is wanted, should the field turn out to be a group of them. */
  option?: string;
}

/** The best matches in one document; a lower rank is better. Only the first few are spelt out. */
export interface Found {
  rank: number;
  refs: number[];
  samples: { control: Control; beside: string }[];
  /** These are a group's radio buttons, none of which is the option. */
  lacksOption?: boolean;
}

interface Ranked {
  rank: number;
  found: Element[];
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
  function bySelector({ selector = '', text, of }: Search, selected?: Element[]): Ranked {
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

  const isRadio = (element: Element): boolean => dom.roleOf(element) === 'radio button';

  /** The radio buttons that these stand for. Each may be one of them, a box around them, or the words before them. */
  function radiosAt(marks: Element[]): Element[] {
    const all = [...dom.inside(dom.page.documentElement)];
    const controls = all.map(
      (each) => (each instanceof HTMLLabelElement && dom.guarded(each.control)) || each,
    );
    const groupOf = (radio: Element): unknown[] =>
      radio instanceof HTMLInputElement && radio.name
        ? [radio.name, dom.guarded(radio.form)]
        : [dom.lineage(radio).find((each) => each.matches('[role=radiogroup], fieldset')) ?? radio];
    const groups = marks
      .flatMap((mark) =>
        dom.roleOf(mark) ? mark : (controls.slice(all.indexOf(mark)).find(dom.roleOf) ?? []),
      )
      .filter(isRadio)
      .map(groupOf);
    const belongs = (radio: Element): boolean =>
      groups.some((group) => groupOf(radio).every((part, index) => part === group[index]));
    return aiming.usableAmong([...new Set(controls)].filter(isRadio).filter(belongs));
  }

  /** A group's whole name comes before part of a field's. */
  function groupFor({ selector = '' }: Search, { rank, found }: Ranked): Ranked {
    if (rank < 1)
      return { rank, found: found.length === 0 || found.some(dom.isField) ? [] : radiosAt(found) };
    const named = dom
      .select('[role=radiogroup], fieldset')
      .filter((box) => dom.givenName(box).toLowerCase() === dom.tidy(selector).toLowerCase());
    const worded = named.length > 0 ? { rank: 0, found: named } : aiming.byText(selector, everywhere());
    const wins = worded.rank < 2 || found.length === 0;
    return { rank: worded.rank < 2 ? 0.75 : 4, found: wins ? radiosAt(worded.found) : [] };
  }

  function described({ rank, found }: Ranked): Found {
    const samples = found.slice(0, MOST_SAMPLES).map((element) => {
      const words = dom.textOf(element);
      const row = found.length > 1 && dom.lineage(element).find((each) => dom.textOf(each) !== words);
      return { control: reading.control(element), beside: row ? dom.textOf(row) : '' };
    });
    return { rank, refs: found.map(reading.refOf), samples };
  }

  /** `selected` are the selector's matches, where it is not plain CSS. */
  function find(search: Search, selected?: Element[]): Found {
    const { ref, selector, text, option } = search;
    const own = ref ? [reading.element(ref) ?? []].flat() : everywhere();
    const scopes = !ref && selector ? bySelector(search, selected) : { rank: 0, found: own };
    const shown = ref && !text && search.of !== 'upload' ? aiming.usableAmong(own) : scopes.found;
    const best = text ? aiming.byText(text, scopes.found) : { rank: scopes.rank, found: shown };
    const group = option === undefined ? undefined : groupFor(search, best);
    if (!group?.found.length) return described(best);
    const picked = option ? aiming.byText(option, group.found).found.filter(isRadio) : [];
    return picked.length > 0
      ? described({ ...group, found: picked })
      : { ...described(group), lacksOption: true };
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
