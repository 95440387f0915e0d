import type { Accessible } from './accessible.ts';
import type { Application } from './applications.ts';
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

export async function findFocus({ engine }: Application, frame: Accessible): Promise<Accessible | undefined> {
  if (engine) return focusInBrowser(frame);
  const isFocused = (node: Accessible): Promise<boolean> => node.has('focused');
  const enters = async (node: Accessible): Promise<boolean> =>
    !/^(menu bar|push button|scroll bar|label)$/.test(await node.role());
  let [focus] = await nearest([frame], isFocused, enters);
  if (!focus) return undefined;
  // A container may claim it along with the control inside.
  focus = (await keep(await focus.children(), isFocused))[0] ?? focus;
  // Asking a sheet for its selection can mean a million cells.
  const isSheet = (await (await focus.parent())?.role())?.startsWith('document');
  return (!isSheet && LISTS.test(await focus.role()) && (await focus.selectedChild())) || focus;
}
