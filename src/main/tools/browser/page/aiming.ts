import type { Point } from '../../../../shared/geometry.ts';
import type { Dom } from './dom.ts';

export type Aiming = ReturnType<typeof aimingKit>;

/** `surface` is what gets the click, which for a control can be its label. */
export type Aim = { subject: Element; surface: Element; point: Point } | { obstacle: Element | undefined };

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
      if (dom.drawnFor(element.closest('select') ?? element)) return;
      const rank = (folded.includes(wanted) ? 0 : 2) + penalty;
      ranks.set(element, Math.min(rank, ranks.get(element) ?? rank));
    }
    const all = scopes.flatMap((scope) => [scope, ...dom.inside(scope)]);
    for (const element of all) {
      const labelled = element instanceof HTMLLabelElement ? element.control : null;
      if (labelled) offer(labelled, [dom.textOf(element)], 0);
      if (element instanceof HTMLSelectElement)
        for (const option of element.options) offer(option, [option.label], 0);
      // The page's text calls a field with no label by its name in the form.
      if (dom.isField(element) && !dom.nameOf(element))
        offer(element, [element.getAttribute('name') ?? ''], 1);
      if (dom.roleOf(element))
        offer(
          element,
          [dom.nameOf(element), dom.captionOf(element), ...dom.labelledBy(element).slice(0, 1)],
          0,
        );
      else if (element.matches('img')) offer(dom.controlOf(element) ?? element, [dom.nameOf(element)], 1);
      else if (dom.childrenOf(element).some((child) => child instanceof Text && child.data.trim()))
        offer(element, [dom.textOf(element)], 1);
      if (element.matches('[aria-label], [title]') && !dom.roleOf(element) && dom.handlesClicks(element))
        offer(element, [dom.nameOf(element)], 1);
    }
    const rank = Math.min(4, ...new Set(ranks.values()));
    const best = [...ranks.keys()].filter((element) => ranks.get(element) === rank);
    const enclosing = new Set(best.flatMap((element) => dom.lineage(element).slice(1)));
    return { rank, found: best.filter((element) => !enclosing.has(element)) };
  }

  /** Bare text that a component shows in a slot is reported as the component itself. */
  function slotAt(host: Element, { x, y }: Point): Element | undefined {
    const range = new Range();
    const isThere = (node: Node): boolean => {
      range.selectNodeContents(node);
      return [...range.getClientRects()].some(
        (box) => x >= box.left && x <= box.right && y >= box.top - 1 && y <= box.bottom + 1,
      );
    };
    const texts = [...host.childNodes].filter((node) => node instanceof Text);
    const shown = texts.filter((text) => text.assignedSlot && text.data.trim());
    const slot = shown.find(isThere)?.assignedSlot;
    // Its line is taller than its letters.
    return (
      slot ?? host.shadowRoot?.elementsFromPoint(x, y).find((each) => each.getRootNode() === host.shadowRoot)
    );
  }

  function elementAt(point: Point): Element | undefined {
    let hit = dom.guarded(dom.page.elementFromPoint(point.x, point.y));
    while (hit?.shadowRoot) {
      const inner = dom.guarded(hit.shadowRoot.elementFromPoint(point.x, point.y));
      if (!inner || inner === hit) return dom.guarded(slotAt(hit, point)) ?? hit;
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

  /** A component stands for the one control that it draws. */
  function ownControl(element: Element): Element | undefined {
    const [only, other] =
      element.shadowRoot && !dom.roleOf(element) ? [...dom.inside(element)].filter(dom.roleOf) : [];
    return (
      (element.matches('option') && element.closest('select')) || (!other && only) || dom.controlOf(element)
    );
  }

  const controlAt = (hit: Element): Element | undefined => hit.closest('select') ?? dom.controlOf(hit);
  const isOn = (hit: Element, surface: Element): boolean =>
    dom.lineage(hit).includes(surface) && !hit.matches('iframe, frame');

  /** Only a spot whose click goes to the element's own control will do: never one on a button inside a box. */
  function reaches(element: Element, surface: Element, point: Point): boolean {
    const hit = elementAt(point);
    return hit !== undefined && isOn(hit, surface) && controlAt(hit) === ownControl(element);
  }

  /** With `anywhere`, a spot on a control inside the element will do too. */
  function aimAsItIs(element: Element, anywhere = false): Aim {
    let obstacle: Element | undefined;
    for (const surface of surfacesOf(element)) {
      for (const point of pointsOn(surface)) {
        const hit = elementAt(point);
        if (!hit) continue;
        if (reaches(element, surface, point))
          return {
            subject: element.matches('select option') ? element : (ownControl(element) ?? hit),
            surface,
            point,
          };
        if (anywhere && isOn(hit, surface)) return { subject: element, surface, point };
        obstacle ??= controlAt(hit) ?? hit;
      }
    }
    return { obstacle };
  }

  /** What a library draws over an input in its place. It gets the click, and so is what must be judged. */
  function standsFor(cover: Element, input: Element): boolean {
    const near = dom
      .lineage(input)
      .slice(1, 4)
      .filter((box) => !box.matches('html, body, form'));
    return (
      input.matches('input') && !dom.roleOf(cover) && near.some((box) => dom.lineage(cover).includes(box))
    );
  }

  function reveal(element: Element, block: ScrollLogicalPosition): void {
    surfacesOf(element)[0]?.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
  }

  function aim(element: Element, anywhere: boolean): Aim {
    reveal(element, 'nearest');
    const first = aimAsItIs(element, anywhere);
    if ('subject' in first) return first;
    // The edges of the window are where bars and banners lie.
    reveal(element, 'center');
    return aimAsItIs(element, anywhere);
  }

  function usableAmong(elements: Element[]): Element[] {
    const modal = hasModal();
    return elements.filter((element) => isUsable(element, modal));
  }

  return { usableAmong, isUsable, byText, elementAt, reaches, aimAsItIs, standsFor, reveal, aim };
}
