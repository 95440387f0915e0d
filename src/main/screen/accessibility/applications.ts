import { z } from 'zod';
import { type Accessible, type Reading, ROOT, type Toolkit } from './accessible.ts';
import { Refusal } from './bus.ts';

const References = z.array(z.tuple([z.string(), z.string()]));

export interface Application {
  root: Accessible;
  /** Its name on the bus, which is never used again. */
  owner: string;
  /** Chromium and Firefox, with all that is built on them, differ from other programs in how they are read. */
  engine?: 'chromium' | 'gecko';
  toolkit?: Toolkit;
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
    const toolkit = await root.toolkit();
    return {
      root,
      owner,
      toolkit,
      engine: toolkit === 'chromium' || toolkit === 'gecko' ? toolkit : undefined,
    };
  };
  return Promise.all(owners.filter((owner) => pids.get(owner) === pid).map(open));
}
