import type { Size } from '../../../shared/geometry.ts';
import type { Monitor } from '../../../shared/tasks/desktops.ts';
import type { XConnection } from './connection.ts';

const GET_MONITORS = 42;

export interface Layout {
  size: Size;
  /** Never empty: a server that names none has one that covers it. */
  monitors: Monitor[];
}

export async function readLayout(x: XConnection): Promise<Layout> {
  const [{ width, height }, named] = await Promise.all([x.request('GetGeometry', x.root), readMonitors(x)]);
  const whole = { name: 'screen', primary: false, x: 0, y: 0, width, height };
  return { size: { width, height }, monitors: named.length > 0 ? named : [whole] };
}

async function readMonitors(x: XConnection): Promise<Monitor[]> {
  const randr = await x.extension('randr');
  if (!randr || (randr.major_version === 1 && randr.minor_version < 5)) return [];
  const activeOnRoot = Buffer.from(Uint32Array.of(x.root, 1).buffer);
  const reply = await x.rawRequest(randr.majorOpcode, GET_MONITORS, activeOnRoot);
  const monitors: Monitor[] = [];
  for (let at = 24; at + 24 <= reply.length; at += 24 + 4 * reply.readUInt16LE(at + 6)) {
    const atom = reply.readUInt32LE(at);
    monitors.push({
      name: x.client.atom_names[atom] ?? (await x.request('GetAtomName', atom)),
      primary: reply[at + 4] === 1,
      x: reply.readInt16LE(at + 8),
      y: reply.readInt16LE(at + 10),
      width: reply.readUInt16LE(at + 12),
      height: reply.readUInt16LE(at + 14),
    });
  }
  return monitors.filter(({ width, height }) => width > 0 && height > 0);
}
