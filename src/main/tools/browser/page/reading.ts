import type { Dom } from './dom.ts';

/** Something that can be clicked or filled, or a frame. `ref` finds it again. */
export interface Control {
  ref: number;
  /** Its AT-SPI role, an input's own type, "frame", "clickable" or "text". */
  kind: string;
  name: string;
  value?: string;
  link?: string;
  options?: string[];
  /** It is a drop-down list that the page draws itself, and that takes no typing. */
  opensList?: boolean;
  states: string[];
}

export type Piece = string | Control;
export type Reading = ReturnType<typeof readingKit>;

/** Turns a page into text and controls, and numbers the controls. */
export function readingKit(dom: Dom) {
  /** Where a library keeps the value of a control that it draws itself. */
  const STOWED = 'input[aria-hidden=true][tabindex="-1"]:not([type=file], [type=checkbox], [type=radio])';
  /** Editors keep the caret in place with these. */
  const FILLERS = /[\u200b\u2060\ufeff]/g;
  const FAR_OFF = 999;
  const LEAST_GAP = 2;
  const LEAST_DRAWING = 100;
  const DRAWING = ' (a drawing, which only a screenshot shows) ';
  const elements = new Map<number, WeakRef<Element> | undefined>();
  const refs = new WeakMap<Element, number>();
  const counter = { next: 1 };

  function refOf(element: Element): number {
    const ref = refs.get(element) ?? counter.next++;
    refs.set(element, ref);
    elements.set(ref, new WeakRef(element));
    return ref;
  }

  const listOf = (element: Element): HTMLSelectElement | undefined =>
    element instanceof HTMLSelectElement ? element : dom.listBehind(element);

  function heldIn(element: Element): string | undefined {
    if (dom.isPassword(element)) return undefined;
    const list = listOf(element);
    if (list && !dom.isField(element)) return [...list.selectedOptions].map(({ label }) => label).join(', ');
    if (dom.roleOf(element) === 'combo box') {
      const shown = dom.textOf(element, false, (each) => each.matches('[role=listbox]'));
      return dom.nameOf(element).includes(shown) ? undefined : shown;
    }
    if (element instanceof HTMLInputElement && element.files)
      return [...element.files].map(({ name }) => name).join(', ');
    if (!dom.isField(element) && !element.matches('input[type=range]'))
      return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? undefined;
    if ('value' in element) return `${element.value}`;
    // biome-ignore lint/performance/useDomNodeTextContent: an editor's lines are separate only as they are drawn
    return (element as HTMLElement).innerText.replace(FILLERS, '').trim().replaceAll('\n\n', '\n');
  }

  function control(element: Element): Control {
    const input = element instanceof HTMLInputElement ? element : undefined;
    const role = dom.roleOf(element) ?? (dom.handlesClicks(element) ? 'clickable' : 'text');
    const typed = input && /^(date|time|month|week|datetime-local|file|number)$/.test(input.type);
    const states = {
      checked: dom.isChecked(element),
      selected: element.matches('[aria-selected=true]'),
      open: element.matches('[aria-expanded=true], details[open] > summary'),
      disabled: dom.isDisabled(element),
      invalid: element.matches(':user-invalid, [aria-invalid=true]'),
      readonly: element.matches('input[readonly], textarea[readonly]'),
      filled: dom.isPassword(element) && Boolean(input?.value),
    };
    const list = listOf(element);
    const address = element instanceof HTMLAnchorElement ? element.href : '';
    return {
      ref: refOf(element),
      kind: element.matches('iframe, frame') ? 'frame' : typed ? input.type : role,
      name: dom.nameOf(element) || (element.getAttribute('name') ?? ''),
      value: heldIn(element),
      link: address.startsWith(`${location.origin}/`) ? address.slice(location.origin.length) : address,
      options: list && [...list.options].map(({ label }) => label),
      opensList:
        (element.matches('[role=combobox]:not(select)') && (!dom.isField(element) || states.readonly)) ||
        undefined,
      states: Object.entries(states).flatMap(([state, on]) => (on ? [state] : [])),
    };
  }

  /** Each reader stops soon after `limit` characters. */
  function collector(limit: number) {
    const pieces: Piece[] = [];
    let length = 0;
    /** The cells that have begun since the last words. Empty ones at the end of a row are left out. */
    let cells = 0;
    function add(piece: Piece): void {
      if (piece === '\n') cells = 0;
      if (piece === '' || (piece === '\n' && pieces.at(-1) === piece)) return;
      if (cells > 0 && (typeof piece !== 'string' || piece.trim())) {
        pieces.push(' | '.repeat(cells));
        cells = 0;
      }
      pieces.push(piece);
      length +=
        typeof piece === 'string'
          ? piece.trim().length
          : 8 + Math.min(piece.name.length, 100) + (piece.value?.length ?? 0);
    }
    return { pieces, add, nextCell: () => cells++, isFull: () => length > limit };
  }

  /** As opposed to a cell that lays out a page. */
  function holdsData(cell: Element): boolean {
    return !cell.querySelector('table, form, h1, h2, h3') && dom.tidy(cell.textContent).length <= 300;
  }

  /**
   * A closed panel of buttons or links, which is put far off the page or cut down to a dot instead of being hidden.
   * Words that are kept like that explain what shows, and an input is worked through what is drawn for it.
   */
  function isPutAway(element: Element, { position, overflow, left, top }: CSSStyleDeclaration): boolean {
    if (position !== 'absolute' && position !== 'fixed') return false;
    const box = element.getBoundingClientRect();
    const isOff = (each: Element): boolean => {
      const { x, y, width, height } = each.getBoundingClientRect();
      return width * height === 0 || x + width < 0 || y + height < 0;
    };
    const isFar = [left, top].some((offset) => Number.parseFloat(offset) <= -FAR_OFF);
    const isDot = /^(hidden|clip)$/.test(overflow) && Math.max(box.width, box.height) <= 1;
    if (!isDot && !(isFar && isOff(element))) return false;
    const inside = [...dom.inside(element)];
    const mayShow = (each: Element): boolean =>
      dom.isField(each) ||
      each.matches('input, select') ||
      dom.styleOf(each).position === 'fixed' ||
      (!isDot && !isOff(each));
    return inside.some(dom.roleOf) && !inside.some(mayShow);
  }

  function text(root: Element, limit: number): Piece[] {
    const { pieces, add, nextCell, isFull } = collector(limit);
    /**
     * `named` is true inside a control or a label, whose words are in a name already. `lineEnd` is a space inside a
     * table's cell, to keep its row on one line.
     */
    function visit(element: Element, named: boolean, lineEnd: string): void {
      if (isFull() || !dom.isDrawn(element) || dom.drawnFor(element)) return;
      const style = dom.styleOf(element);
      if (element !== root && isPutAway(element, style)) return;
      const { display, visibility, whiteSpace, textDecorationLine, verticalAlign } = style;
      const shown = visibility === 'visible';
      const isCell =
        display === 'table-cell' || /^(gridcell|cell|(column|row)header)$/.test(element.role ?? '');
      const block = !named && !isCell && (element.matches('br') || !/^(inline|contents|ruby)/.test(display));
      if (block) add(lineEnd);
      if (isCell && element.previousElementSibling) nextCell();
      const worded = (): boolean => shown && !named && Boolean(element.textContent?.trim());
      const level = /^h([1-6])$/.exec(element.localName)?.[1];
      if (level && worded()) add(`${'#'.repeat(Number(level))} `);
      // Unmarked, an old price would read as today's, 8 with a raised 99 as 899, and 12 beside 34 as 1234.
      const gap = (side: 'Left' | 'Right'): string =>
        !named &&
        display.startsWith('inline') &&
        Number.parseFloat(style[`margin${side}`]) + Number.parseFloat(style[`padding${side}`]) >= LEAST_GAP
          ? ' '
          : '';
      add(gap('Left'));
      const strike = textDecorationLine.includes('line-through') && worded() ? '~~' : '';
      add(strike);
      if ((verticalAlign === 'super' || element.localName === 'sup') && worded()) add('^');
      const labelled = element instanceof HTMLLabelElement ? element.control : null;
      let quiet = named || (labelled !== null && !labelled.hasAttribute('aria-label'));
      if (shown && !named && labelled && !dom.isShown(labelled) && !dom.drawnFor(labelled))
        add(control(labelled));
      if (element.matches(STOWED)) return;
      if (shown && (dom.roleOf(element) || element.matches('iframe, frame'))) {
        add(control(element));
        quiet = true;
      } else if (shown && !named && dom.handlesClicks(element)) {
        // A long text, or one among other controls, is read in place, after a mark that makes it clickable.
        const found = control(element);
        const isControl = (each: Element): boolean =>
          dom.roleOf(each) !== undefined || dom.handlesClicks(each);
        const holdsControls = dom.inside(element).some(isControl);
        quiet = found.name.length <= 100 && !holdsControls;
        // A box with no words of its own only wraps what is in it.
        const wraps =
          holdsControls &&
          !dom.textOf(element, false, (each) => isControl(each) || each.matches('label, legend'));
        if (!wraps) add(quiet ? found : { ...found, name: '' });
      } else if (shown && !named && element instanceof HTMLImageElement && element.alt) {
        add(`(image: ${element.alt})`);
      }
      if (
        shown &&
        element.matches('canvas') &&
        Math.min(element.clientWidth, element.clientHeight) > LEAST_DRAWING
      )
        if (!pieces.slice(-3).includes(DRAWING)) add(DRAWING);
      const opaque = dom.isField(element) || element.matches('select, iframe, frame');
      const inner = isCell && holdsData(element) ? ' ' : lineEnd;
      for (const child of opaque ? [] : dom.childrenOf(element)) {
        if (child instanceof Element) visit(child, quiet, inner);
        else if (child instanceof Text && shown && !quiet && !isFull())
          // A no-break space keeps indentation through the tidying of lines.
          add(
            /^(pre|break)/.test(whiteSpace)
              ? child.data.replace(/(?<=\n) +|^ {2,}/g, (run) => '\u00a0'.repeat(run.length))
              : child.data.replace(/\s+/g, ' '),
          );
      }
      add(strike + gap('Right'));
      if (isCell && /ending$/.test(element.ariaSort ?? '')) add(` (${element.ariaSort})`);
      if (block) add(lineEnd);
    }
    visit(root, false, '\n');
    return pieces;
  }

  function html(root: Element, limit: number): Piece[] {
    const { pieces, add, isFull } = collector(limit);
    const escaped = (raw: string): string => raw.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    function visit(node: Node): void {
      if (isFull()) return;
      if (node instanceof Text) add(escaped(node.data));
      if (!(node instanceof Element) || node.matches('script, style, link, svg *')) return;
      const attributes = [...node.attributes]
        .filter(({ name }) => !(dom.isPassword(node) && /value|^data-/.test(name)) && name !== 'srcdoc')
        .map(({ name, value }) => ` ${name}="${escaped(value).replaceAll('"', '&quot;')}"`);
      add(`<${node.localName}${attributes.join('')}>`);
      if (node.matches('iframe, frame')) add(control(node));
      else dom.childrenOf(node).forEach(visit);
      if (!node.matches('input, img, br, hr, meta')) add(`</${node.localName}>`);
    }
    visit(root);
    return pieces;
  }

  function element(ref: number): Element | undefined {
    const found = elements.get(ref)?.deref();
    return found?.isConnected ? found : undefined;
  }

  /** Whether this document handed out the ref, though its element may have gone since. */
  const gave = (ref: number): boolean => elements.has(ref);

  /** Takes refs from their elements, which get new ones when they are next read. */
  function retire(old: number[]): void {
    for (const ref of old) {
      const found = elements.get(ref)?.deref();
      if (found) refs.delete(found);
      if (found) elements.set(ref, undefined);
    }
  }

  /** Some elements, or else the whole document. */
  function read(wanted: number[] | undefined, format: 'text' | 'html', limit: number): Piece[] {
    const roots = wanted?.map(element) ?? [dom.page.body ?? dom.page.documentElement];
    return roots.flatMap((root) => (root ? [...{ text, html }[format](root, limit), '\n'] : []));
  }

  return { counter, gave, refOf, element, control, retire, read };
}
