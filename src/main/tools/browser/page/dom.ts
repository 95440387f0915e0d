// The functions in this folder are sent to the page as source text, so each may use only its own arguments.

import type { Guard } from './guard.ts';

export type Dom = ReturnType<typeof domKit>;

/** The page as it is drawn, with open shadow roots and slots in their places, and its controls' roles and names. */
export function domKit(guard: Guard) {
  const { guarded } = guard;
  /** Long enough for any stored secret to reach the redactor whole. */
  const LONGEST_TEXT = 10_000;
  const ROLES: Record<string, string> = {
    button: 'push button',
    link: 'link',
    checkbox: 'check box',
    switch: 'toggle button',
    radio: 'radio button',
    combobox: 'combo box',
    menuitem: 'menu item',
    menuitemcheckbox: 'menu item',
    menuitemradio: 'menu item',
    tab: 'page tab',
    option: 'list item',
    treeitem: 'list item',
    slider: 'slider',
    range: 'slider',
    textbox: 'entry',
    searchbox: 'entry',
  };
  const BUTTON_INPUT = /^(button|submit|reset|image|file|color)$/;
  const DRAWN_LIST = '[role=combobox]:not(select)';
  const passwords = new WeakSet<Element>();

  const tidy = (text: string | null | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim();

  const styleOf = (element: Element): CSSStyleDeclaration => getComputedStyle(guard.original(element));

  /** Components that imitate a shadow root answer for these themselves, and leave out what they draw. */
  const real = <Key extends 'parentNode' | 'childNodes'>(node: Node, key: Key): Node[Key] =>
    Reflect.get(Node.prototype, key, guard.original(node));

  function parentOf(node: Element): Element | undefined {
    const parent = node.assignedSlot ?? real(node, 'parentNode');
    return guarded(
      parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : undefined,
    );
  }

  /** The element and what encloses it, innermost first. */
  function lineage(element: Element): Element[] {
    const chain: Element[] = [];
    for (let each: Element | undefined = element; each; each = parentOf(each)) chain.push(each);
    return chain;
  }

  function childrenOf(element: Element): Node[] {
    if (element instanceof HTMLDetailsElement && !element.open)
      return [...element.querySelectorAll(':scope > summary')];
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return (assigned.length > 0 ? assigned : [...real(element.shadowRoot ?? element, 'childNodes')]).map(
      guarded,
    );
  }

  const isDrawn = (element: Element): boolean =>
    element.checkVisibility() || styleOf(element).display === 'contents';
  const isShown = (element: Element): boolean =>
    isDrawn(element) && styleOf(element).visibility === 'visible';

  function* inside(element: Element): Generator<Element> {
    for (const child of childrenOf(element)) {
      if (!(child instanceof Element) || !isDrawn(child)) continue;
      yield child;
      yield* inside(child);
    }
  }

  function isField(element: Element): boolean {
    if (element instanceof HTMLInputElement)
      return !BUTTON_INPUT.test(element.type) && !/^(checkbox|radio|range|hidden)$/.test(element.type);
    if (element instanceof HTMLTextAreaElement || Reflect.get(element, 'editContext')) return true;
    return (
      element instanceof HTMLElement &&
      element.isContentEditable &&
      !guarded(element.parentElement)?.isContentEditable
    );
  }

  /** A password stays one after "Show password" has made its field a plain one. */
  function isPassword(element: Element): boolean {
    if (!(element instanceof HTMLInputElement) || !isField(element)) return false;
    const masked = /disc|circle|square/.test(styleOf(element).getPropertyValue('-webkit-text-security'));
    if (element.type === 'password' || /password/.test(element.autocomplete) || masked)
      passwords.add(element);
    return passwords.has(element);
  }

  /** The AT-SPI role of a control; undefined for anything else. */
  function roleOf(element: Element): string | undefined {
    if (isField(element)) return isPassword(element) ? 'password text' : 'entry';
    const given = tidy(element.getAttribute('role')).split(' ')[0] ?? '';
    let role = Object.hasOwn(ROLES, given) ? ROLES[given] : undefined;
    // A list that the page draws may call the words of its value a text box.
    if (role === 'entry' && element.closest(DRAWN_LIST)) return undefined;
    if (element instanceof HTMLInputElement)
      role ??= BUTTON_INPUT.test(element.type) ? 'push button' : ROLES[element.type];
    if (element.matches('button')) role ??= 'push button';
    if (element.matches('summary')) role ??= 'toggle button';
    if (element.matches(':any-link')) role ??= 'link';
    if (element.matches('select')) role = 'combo box';
    if (element.matches('option')) role = 'menu item';
    return role === 'push button' && element.hasAttribute('aria-pressed') ? 'toggle button' : role;
  }

  /** A pointer cursor is inherited, so it marks only the outermost element that has it. */
  function handlesClicks(element: Element): boolean {
    if (element.matches('html, body, label')) return false;
    // React gives its root a handler, whatever is in it.
    if (element instanceof HTMLElement && element.onclick)
      return !Object.keys(element).some((key) => key.startsWith('__reactContainer'));
    const points = (each?: Element) => each !== undefined && styleOf(each).cursor === 'pointer';
    return element.hasAttribute('onclick') || (points(element) && !points(parentOf(element)));
  }

  /** The words in an element, never those in a field. `spoken` adds those that stand for pictures. */
  function textOf(root: Element, spoken = false, skip?: (element: Element) => boolean): string {
    const hidden = !isDrawn(root);
    let text = '';
    const visit = (node: Node): void => {
      if (text.length > LONGEST_TEXT) return;
      if (node instanceof Text) text += node.data;
      if (!(node instanceof Element) || node.matches('script, style, select') || isField(node)) return;
      if (node !== root && (skip?.(node) || !(hidden || isDrawn(node)))) return;
      if (spoken && node !== root && node.getAttribute('aria-hidden') === 'true') return;
      const label =
        node.getAttribute('aria-label') ??
        node.getAttribute('alt') ??
        (node.matches('svg') ? node.querySelector('title')?.textContent : undefined);
      const gap = styleOf(node).display === 'inline' && !node.matches('br') ? '' : ' ';
      text += gap;
      if (spoken && label) text += ` ${label} `;
      else childrenOf(node).forEach(visit);
      text += gap;
    };
    visit(root);
    return tidy(text);
  }

  const labelsOf = (element: Element): HTMLLabelElement[] => [
    ...((element as Partial<HTMLInputElement>).labels ?? []),
  ];

  /** The words of each element that this one names as its label. */
  function labelledBy(element: Element): string[] {
    const root = guarded(element.getRootNode()) as Document | ShadowRoot;
    const ids = element.getAttribute('aria-labelledby')?.match(/\S+/g) ?? [];
    return ids.flatMap((id) => guarded(root.getElementById?.(id)) ?? []).map((each) => textOf(each, true));
  }

  /** What a library draws in the place of a list that it has put out of sight. Only that may be worked. */
  function drawnFor(list: Element): Element | undefined {
    if (!(list instanceof HTMLSelectElement)) return undefined;
    if (isDrawn(list) && !list.matches('[hidden], [aria-hidden=true], [tabindex="-1"]')) return undefined;
    const after = guarded(list.nextElementSibling);
    const before = list.ariaHidden ? guarded(list.previousElementSibling) : null;
    const near = [...lineage(list).slice(1, 3), after, after?.querySelector(DRAWN_LIST), before];
    return near.find((each) => each?.matches(DRAWN_LIST)) ?? undefined;
  }

  function listBehind(element: Element): HTMLSelectElement | undefined {
    const around = element.matches(DRAWN_LIST) ? lineage(element).slice(0, 4).at(-1) : undefined;
    return [...(around?.querySelectorAll('select') ?? [])].find((list) => drawnFor(list) === element);
  }

  /** The name that the page gives outright, as opposed to one taken from the content. */
  function givenName(element: Element): string {
    const wordsOf = (labels: Iterable<Element>): string =>
      tidy([...labels].map((label) => textOf(label, true, (each) => each.matches(DRAWN_LIST))).join(' '));
    const list = listBehind(element);
    // The browser ties a label only to its own kinds of control.
    const untied = () => guard.page.querySelectorAll(`label[for="${CSS.escape(element.id)}"]`);
    return (
      (list && (givenName(list) || wordsOf(untied()))) ||
      tidy(labelledBy(element).join(' ')) ||
      tidy(element.getAttribute('aria-label')) ||
      wordsOf(labelsOf(element))
    );
  }

  /** What a control shows or hints. */
  function captionOf(element: Element): string {
    const title = tidy(element.getAttribute('title'));
    if (isField(element))
      return tidy(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder')) || title;
    if (element instanceof HTMLOptionElement) return tidy(element.label);
    if (!(element instanceof HTMLInputElement)) {
      const text = textOf(element);
      // A cross may close or delete, and its tooltip says which.
      return /^(.|[^\p{L}\p{N}]*)$/u.test(text) ? title || text : text;
    }
    const usual = { submit: 'Submit', reset: 'Reset', image: 'Submit', file: 'Choose file' }[element.type];
    const shown = /^(button|submit|reset|image)$/.test(element.type) ? element.alt || element.value : '';
    return tidy(shown) || title || (usual ?? '');
  }

  const nameOf = (element: Element): string =>
    givenName(element) || (element.matches('option') ? '' : textOf(element, true)) || captionOf(element);

  /** The control that a click on this element works, if there is one. */
  function controlOf(element: Element): Element | undefined {
    const chain = lineage(element);
    for (const each of chain) {
      if (roleOf(each)) return each;
      if (each instanceof HTMLLabelElement && each.control) return each.control;
    }
    return chain.find(handlesClicks);
  }

  function focused(): Element {
    let element = guarded(guard.page.activeElement) ?? guard.page.documentElement;
    while (element.shadowRoot?.activeElement) element = guarded(element.shadowRoot.activeElement);
    return element;
  }

  const isChecked = (element: Element): boolean =>
    element.matches('input:checked, [aria-checked=true], [aria-pressed=true]');
  const isDisabled = (element: Element): boolean => element.matches(':disabled, [aria-disabled=true]');

  return {
    ...guard,
    ...{
      tidy,
      styleOf,
      lineage,
      childrenOf,
      inside,
      isDrawn,
      isShown,
      textOf,
      labelsOf,
      labelledBy,
      givenName,
      captionOf,
      nameOf,
    },
    ...{ drawnFor, listBehind },
    ...{ isField, isPassword, roleOf, handlesClicks, controlOf, focused, isChecked, isDisabled },
  };
}
