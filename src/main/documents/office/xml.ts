import { SAXParser } from 'sax';

/** Names have no prefix, since programs choose their own. An attribute that had one keeps the colon: `:val`. */
export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: (Element | string)[];
}

/** Takes an element as it closes. One that it returns true for is left out of the tree, which keeps a large sheet small. */
export type Take = (element: Element, ancestors: readonly Element[]) => boolean;

export function parseXml(xml: string, take?: Take): Element {
  const root: Element = { name: '', attributes: {}, children: [] };
  const open = [root];
  const parser = new SAXParser(true, { position: false, maxBufferLength: Number.POSITIVE_INFINITY });
  parser.onerror = (error) => {
    throw error;
  };
  parser.onopentag = (tag) => {
    const attributes: Element['attributes'] = {};
    for (const [name, value] of Object.entries(tag.attributes))
      attributes[name.slice(Math.max(0, name.indexOf(':')))] ??= value;
    open.push({ name: tag.name.slice(tag.name.indexOf(':') + 1), attributes, children: [] });
  };
  parser.onclosetag = () => {
    const element = open.pop();
    if (element && !take?.(element, open)) open.at(-1)?.children.push(element);
  };
  parser.ontext = parser.oncdata = (text) => void open.at(-1)?.children.push(text);
  parser.write(xml).close();
  const [top] = elements(root);
  if (!top) throw new Error('The XML is empty.');
  return top;
}

export function elements(parent: Element | undefined, name?: string): Element[] {
  return (parent?.children ?? []).filter(
    (each): each is Element => typeof each !== 'string' && (name === undefined || each.name === name),
  );
}

/** Follows a path of names. */
export function child(parent: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce<Element | undefined>((element, name) => elements(element, name)[0], parent);
}

/** The outermost elements of that name. */
export function descendants(parent: Element | undefined, name: string): Element[] {
  return elements(parent).flatMap((each) => (each.name === name ? [each] : descendants(each, name)));
}

export function textOf(node: Element | string | undefined): string {
  return typeof node === 'string' ? node : (node?.children.map(textOf).join('') ?? '');
}

export const isTrue = (value: string | undefined): boolean => ['1', 'true', 'on'].includes(value ?? '');
