import type { Point } from '../../../../shared/geometry.ts';
import type { Dom } from './dom.ts';

export type Aiming = ReturnType<typeof aimingKit>;

/** `surface` is what gets the click, which for a control can be its label. The point is within its padding box. */
export type Aim = { subject: Element; surface: Element; position: Point } | { obstacle: Element | undefined };

/** Finds elements by their words, and the spot where a click reaches them. */
export function aimingKit(dom: Dom) {
  const fold = (text: string): string => dom.tidy(text).normalize('NFKC').toLowerCase();

  /** What shows an element: itself, its labels, or an option's list. */
  function surfacesOf(element: Element): Element[] {
    const own = (element.matches('option') && element.closest('select')) || element;
    return [own, ...dom.labelsOf(own)].filter(
      (each) =>
        dom.isShown(each) && [...each.getClientRects()].some(({ width, height }) => width * height > 0),
    );
  }

  const hasModal = (): boolean => dom.page.querySelector(':modal') !== null;

  /** Looking for a modal dialog takes a pass over the page, so a search does it once. */
  function isUsable(element: Element, modal = hasModal()): boolean {
    const chain = dom.lineage(element);
    const behindDialog = modal && !chain.some((each) => each.matches(':modal'));
    const inert = behindDialog || chain.some((each) => each.hasAttribute('inert'));
    return innerWidth > 0 && !inert && surfacesOf(element).length > 0;
  }

  /** The best matches, and how good they are: a whole name beats a part, and a control beats plain text. */
  function byText(words: string, scopes: Element[], onlyFields = false): { rank: number; found: Element[] } {
    const wanted = fold(words);
    const modal = hasModal();
    const ranks = new Map<Element, number>();
    function offer(element: Element, texts: string[], penalty: number): void {
      if (onlyFields && !dom.isField(element)) return;
      const folded = texts.map(fold);
      if (!folded.some((text) => text.includes(wanted)) || !isUsable(element, modal)) return;
      const rank = (folded.includes(wanted) ? 0 : 2) + penalty;
      ranks.set(element, Math.min(rank, ranks.get(element) ?? rank));
    }
    const all = scopes.flatMap((scope) => [scope, ...dom.inside(scope)]);
    for (const element of all) {
      const labelled = element instanceof HTMLLabelElement ? element.control : null;
      if (labelled) offer(labelled, [dom.textOf(element)], 0);
      if (element instanceof HTMLSelectElement)
        for (const option of element.options) offer(option, [option.label], 0);
      if (dom.roleOf(element)) offer(element, [dom.nameOf(element), dom.captionOf(element)], 0);
      else if (element.matches('img')) offer(dom.controlOf(element) ?? element, [dom.nameOf(element)], 1);
      else if (dom.childrenOf(element).some((child) => child instanceof Text && child.data.trim()))
        offer(element, [dom.textOf(element)], 1);
    }
    const rank = Math.min(4, ...new Set(ranks.values()));
    const best = [...ranks.keys()].filter((element) => ranks.get(element) === rank);
    const enclosing = new Set(best.flatMap((element) => dom.lineage(element).slice(1)));
    return { rank, found: best.filter((element) => !enclosing.has(element)) };
  }

  function elementAt({ x, y }: Point): Element | undefined {
    let hit = dom.guarded(dom.page.elementFromPoint(x, y));
    while (hit?.shadowRoot) {
      const inner = dom.guarded(hit.shadowRoot.elementFromPoint(x, y));
      if (!inner || inner === hit) break;
      hit = inner;
    }
    return hit ?? undefined;
  }

  function pointsOn(surface: Element): Point[] {
    return [...surface.getClientRects()].flatMap((box) => {
      const [left, top] = [Math.max(0, box.left), Math.max(0, box.top)];
      const width = Math.min(innerWidth, box.right) - left;
      const height = Math.min(innerHeight, box.bottom) - top;
      const steps = width > 0 && height > 0 ? [0.5, 0.15, 0.85] : [];
      return steps.flatMap((down) =>
        steps.map((across) => ({ x: left + width * across, y: top + height * down })),
      );
    });
  }

  /** Only a spot whose click goes to the element's own control will do: never one on a button inside a box. */
  function aimAsItIs(element: Element): Aim {
    const list = element.matches('option') ? element.closest('select') : null;
    const control = list ?? dom.controlOf(element);
    let obstacle: Element | undefined;
    for (const surface of surfacesOf(element)) {
      for (const point of pointsOn(surface)) {
        const hit = elementAt(point);
        if (!hit) continue;
        const reached = hit.closest('select') ?? dom.controlOf(hit);
        if (dom.lineage(hit).includes(surface) && reached === control && !hit.matches('iframe, frame')) {
          const { left, top } = surface.getBoundingClientRect();
          const position = { x: point.x - left - surface.clientLeft, y: point.y - top - surface.clientTop };
          return { subject: list ? element : (control ?? hit), surface, position };
        }
        obstacle ??= reached ?? hit;
      }
    }
    return { obstacle };
  }

  function aim(element: Element): Aim {
    const scroll = (block: ScrollLogicalPosition) =>
      surfacesOf(element)[0]?.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    scroll('nearest');
    const first = aimAsItIs(element);
    if ('subject' in first) return first;
    // The edges of the window are where bars and banners lie.
    scroll('center');
    return aimAsItIs(element);
  }

  /** Gives a field the focus, with all its text selected or the cursor at its end. False if it will not take it. */
  function focus(field: HTMLElement, selectAll: boolean): boolean {
    dom.guarded(field).focus();
    const root = dom.guarded(dom.guarded(field).getRootNode()) as Document | ShadowRoot;
    if (root.activeElement !== field) return false;
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
    else getSelection()?.selectAllChildren(field);
    if (!selectAll) getSelection()?.modify('move', 'forward', 'documentboundary');
    return true;
  }

  function usableAmong(elements: Element[]): Element[] {
    const modal = hasModal();
    return elements.filter((element) => isUsable(element, modal));
  }

  return { usableAmong, isUsable, byText, aim, focus };
}
