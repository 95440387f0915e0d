import type { Accessible } from './accessible.ts';
import type { Application } from './applications.ts';
import type { Frame } from './frames.ts';
import { keep, lineage, nearest } from './tree.ts';

const MOST_CLAIMS = 5;
const LISTS = /^(table|tree table|tree|list|list box|layered pane)$/;

/** A page goes on claiming the focus while the address bar or a prompt has it. */
async function focusInBrowser(frame: Accessible): Promise<Accessible | undefined> {
  const claims = await frame.search({ state: 'focused' }, MOST_CLAIMS);
  if (claims.length <= 1) return claims[0];
  const chains = await Promise.all(claims.map(lineage));
  const outside = chains.findLast((chain) => chain.every(({ role }) => role !== 'document web'));
  const control = chains.findLast(([own]) => own?.role !== 'document web');
  return (outside ?? control ?? chains.at(-1))?.[0]?.node;
}

/** Qt marks the current tab and the current row as focused, wherever the keys go. */
const isFocused = async (node: Accessible): Promise<boolean> =>
  (await node.has('focused')) &&
  !(
    (await node.toolkit()) === 'qt' &&
    /^(page tab|table cell|list item|tree item|filler)$/.test(await node.role())
  );
/** In GTK 4, a menu's button holds another, which takes the focus. */
const mayHoldFocus = async (node: Accessible): Promise<boolean> =>
  (await node.role()) === 'push button'
    ? (await node.toolkit()) === 'gtk4'
    : !/^(menu bar|scroll bar|label)$/.test(await node.role());

/** A container may claim the focus for the control inside it. */
async function innermost(claim: Accessible): Promise<Accessible> {
  const [role, children] = await Promise.all([claim.role(), claim.children()]);
  const [child] = await keep(children, isFocused);
  if (child) return child;
  if (role === 'scroll pane') return children[0] ?? claim;
  const [field] =
    role === 'panel' ? await nearest([claim], (node) => node.has('editable'), mayHoldFocus) : [];
  return field ?? claim;
}

/** `last` remembers where the focus was last: walking an office suite's whole window takes long. */
export async function findFocus(
  { owner }: Application,
  { node: frame, engine }: Frame,
  last: Map<string, string>,
): Promise<Accessible | undefined> {
  if (engine) return focusInBrowser(frame);
  const key = owner + frame.path;
  const path = last.get(key);
  const previous = path === undefined ? [] : [frame.fellow(path)];
  const [kept] = await keep(previous, async (node) => (await isFocused(node)) && node.has('showing'));
  const claim = kept ?? (await nearest([frame], isFocused, mayHoldFocus))[0];
  if (!claim) return undefined;
  last.clear();
  last.set(key, claim.path);
  const focus = await innermost(claim);
  if (!LISTS.test(await focus.role())) return focus;
  // Asking a sheet for its selection can mean a million cells.
  const isSheet = (await (await focus.parent())?.role())?.startsWith('document');
  return (!isSheet && (await focus.selectedChild())) || focus;
}
