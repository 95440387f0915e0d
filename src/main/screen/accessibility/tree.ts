import type { Point, Rect } from '../../../shared/geometry.ts';
import type { Accessible } from './accessible.ts';

const MAX_DEPTH = 80;

export function contains(rect: Rect | undefined, point: Point, margin = 0): boolean {
  if (!rect) return false;
  const [x, y] = [point.x - rect.x, point.y - rect.y];
  return x >= -margin && y >= -margin && x < rect.width + margin && y < rect.height + margin;
}

/** Tests all the nodes at once, since each test is a round trip. */
export async function keep(
  nodes: Accessible[],
  test: (node: Accessible) => Promise<boolean>,
): Promise<Accessible[]> {
  const passed = await Promise.all(nodes.map(test));
  return nodes.filter((_, index) => passed[index]);
}

export async function showingChildren(node: Accessible): Promise<Accessible[]> {
  return keep(await node.children(), (child) => child.has('showing'));
}

export interface Ancestor {
  node: Accessible;
  role: string;
}

/** The node and all that encloses it, innermost first, without the application. */
export async function lineage(start: Accessible): Promise<Ancestor[]> {
  const chain: Ancestor[] = [];
  for (let node: Accessible | undefined = start; node && chain.length < MAX_DEPTH; ) {
    const [role, parent]: [string, Accessible | undefined] = await Promise.all([node.role(), node.parent()]);
    if (role === 'application') break;
    chain.push({ node, role });
    node = parent;
  }
  return chain;
}

/** Goes level by level through what is showing, and gives the matches of the first level that has any. */
export async function nearest(
  roots: Accessible[],
  matches: (node: Accessible) => Promise<boolean>,
  enters: (node: Accessible) => Promise<boolean>,
): Promise<Accessible[]> {
  let level = roots;
  for (let depth = 0; depth < MAX_DEPTH && level.length > 0; depth++) {
    level = (await Promise.all((await keep(level, enters)).map(showingChildren))).flat();
    const found = await keep(level, matches);
    if (found.length > 0) return found;
  }
  return [];
}
