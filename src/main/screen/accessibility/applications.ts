import { z } from 'zod';
import type { Rect } from '../../../shared/geometry.ts';
import type { Accessible, Reading } from './accessible.ts';
import { Refusal } from './bus.ts';
import { showingChildren } from './tree.ts';
import type { WindowFacts } from './windows.ts';

const ROOT = '/org/a11y/atspi/accessible/root';
const References = z.array(z.tuple([z.string(), z.string()]));
/** How far, summed over its four edges, a frame may lie from its X window: the room for decorations. */
const FRAME_SLACK = 160;

export interface Application {
  root: Accessible;
  /** Its name on the bus, which is never used again. */
  owner: string;
  /** Chromium and Firefox, with all that is built on them, differ from other programs in how they are read. */
  engine?: 'chromium' | 'gecko';
}

/** The programs on the bus that belong to a process. Only the bus is asked, so a frozen program delays nobody else. */
export async function applicationsOf(
  reading: Reading,
  pid: number,
  pids: Map<string, number>,
): Promise<Application[]> {
  const registry = {
    destination: 'org.a11y.atspi.Registry',
    path: ROOT,
    interface: 'org.a11y.atspi.Accessible',
  };
  const owners = References.parse(await reading.call({ ...registry, member: 'GetChildren' })).map(
    ([owner]) => owner,
  );
  for (const owner of pids.keys()) if (!owners.includes(owner)) pids.delete(owner);
  const daemon = {
    destination: 'org.freedesktop.DBus',
    path: '/org/freedesktop/DBus',
    interface: 'org.freedesktop.DBus',
  };
  const learn = async (owner: string): Promise<void> => {
    try {
      pids.set(
        owner,
        Number(
          await reading.call({
            ...daemon,
            member: 'GetConnectionUnixProcessID',
            signature: 's',
            body: [owner],
          }),
        ),
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  };
  await Promise.all(owners.filter((owner) => !pids.has(owner)).map(learn));
  const open = async (owner: string): Promise<Application> => {
    const root = reading.node(owner, ROOT);
    const toolkit = (await root.toolkit()).toLowerCase();
    return { root, owner, engine: toolkit === 'chromium' || toolkit === 'gecko' ? toolkit : undefined };
  };
  return Promise.all(owners.filter((owner) => pids.get(owner) === pid).map(open));
}

export interface Frame {
  node: Accessible;
  /** Screen pixels to one of the program's own: GTK counts in larger ones on a dense screen. */
  scale: number;
}

function distance(a: Rect, b: Rect, scale: number): number {
  const edges = ({ x, y, width, height }: Rect): number[] => [x, y, x + width, y + height];
  const others = edges(b);
  return edges(a).reduce((sum, edge, index) => sum + Math.abs(edge - (others[index] ?? 0) / scale), 0);
}

/** The top of the tree that an X window shows. Titles alone will not do: a dialog's may differ from its name. */
export async function frameOf(
  { root }: Application,
  { bounds, title, popup }: WindowFacts,
): Promise<Frame | undefined> {
  if (!bounds) return undefined;
  const rate = async (node: Accessible) => {
    const [own, name, active] = await Promise.all([node.bounds(), node.name(), node.has('active')]);
    if (!own) return [];
    const scale = Math.max(1, Math.round(bounds.width / own.width));
    const gap = distance(own, bounds, scale);
    if (gap > (popup ? FRAME_SLACK / 2 : FRAME_SLACK)) return [];
    const named = !popup && title !== '' && name.startsWith(title);
    return [{ node, scale, cost: gap + (named ? 0 : FRAME_SLACK) + (active ? 0 : 1) }];
  };
  const rated = (await Promise.all((await showingChildren(root)).map(rate))).flat();
  return rated.sort((a, b) => a.cost - b.cost)[0];
}
