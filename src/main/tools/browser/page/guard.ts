export type Guard = ReturnType<typeof guardKit>;

/**
 * A field named `children` hides its form's own `children`, and an image named `body` hides the document's. No other
 * nodes do that. So the script holds a stand-in for each form and for the document, which has only the DOM's members.
 */
export function guardKit() {
  const standIns = new WeakMap<object, object>();
  const originals = new WeakMap<object, object>();

  /** Every node that may be a form or the document passes through this on its way into the script. */
  function guarded<T>(node: T): T {
    if (!(node instanceof HTMLFormElement || node instanceof Document) || originals.has(node)) return node;
    if (!standIns.has(node)) {
      const standIn = new Proxy(Object.create(Object.getPrototypeOf(node)), {
        get(members, key) {
          const value = Reflect.get(members, key, node);
          return typeof value === 'function' ? value.bind(node) : value;
        },
      });
      standIns.set(node, standIn);
      originals.set(standIn, node);
    }
    return standIns.get(node) as T;
  }

  /** The browser's own functions, and Playwright, take no stand-in. */
  const original = <T extends Node>(node: T): T => (originals.get(node) as T | undefined) ?? node;

  const page = guarded(document);

  /** Everything that matches a CSS selector, in open shadow roots too. */
  function select(selector: string, root: ParentNode = page): Element[] {
    const all = (css: string): Element[] => [...root.querySelectorAll(css)].map(guarded);
    const inner = all('*').flatMap(({ shadowRoot }) => (shadowRoot ? select(selector, shadowRoot) : []));
    return [...all(selector), ...inner];
  }

  /** Whether a name hides a method or a link between nodes. Playwright's scripts then fail, or go round for ever. */
  function misleadsScripts(): boolean {
    const hides = (node: Node, members: object): boolean => {
      for (const key in members)
        if (Object.hasOwn(original(node), key) && typeof Reflect.get(node, key) !== 'string') return true;
      return false;
    };
    return hides(page, Document.prototype) || select('form').some((form) => hides(form, Element.prototype));
  }

  return { guarded, original, page, select, misleadsScripts };
}
