import { unlessAborted } from '../../util/waiting.ts';
import { type Bus, connectBus, socketOf } from '../accessibility/bus.ts';
import type { XConnection } from '../x11/connection.ts';
import { fcitx } from './fcitx.ts';
import type { Framework } from './framework.ts';
import { ibus } from './ibus.ts';

const FRAMEWORKS = [ibus, fcitx];
const PATIENCE_MS = 5000;

/** On the root window, where it outlives a crash: how to turn a framework on again, as JSON. */
const propertyOf = ({ server }: Framework): string => `_DESKHAND_${server.toUpperCase()}`;

/** The input methods that are running on a display, by the names that they give their XIM servers. */
async function serversOn(x: XConnection): Promise<string[]> {
  const names: string[] = [];
  for (const atom of await x.numberProperty(x.root, 'XIM_SERVERS')) {
    if ((await x.request('GetSelectionOwner', atom)) !== 0)
      names.push((await x.request('GetAtomName', atom)).replace('@server=', ''));
  }
  return names;
}

async function tell(
  x: XConnection,
  framework: Framework,
  serving: boolean,
  work: (bus: Bus) => Promise<void>,
): Promise<'absent' | 'failed' | 'done'> {
  const { display } = x.address;
  const own = display.replace(/\.\d+$/, '') === process.env.DISPLAY?.replace(/\.\d+$/, '');
  const socket = socketOf((await framework.address({ display, own, serving }).catch(() => '')) ?? '');
  if (!socket) return 'absent';
  const bus = connectBus(socket);
  const patience = AbortSignal.any([bus.closed, AbortSignal.timeout(PATIENCE_MS)]);
  const succeeds = (job: Promise<unknown>): Promise<boolean> =>
    unlessAborted(job, patience).then(
      () => true,
      () => false,
    );
  try {
    if (!(await succeeds(framework.greet(bus)))) return 'absent';
    return (await succeeds(work(bus))) ? 'done' : 'failed';
  } finally {
    bus.close();
  }
}

/** Whether keys make a round trip through an input method, even one that leaves them as they are. */
export async function hasInputMethod(x: XConnection): Promise<boolean> {
  const saved = await Promise.all(FRAMEWORKS.map((framework) => x.property(x.root, propertyOf(framework))));
  return saved.some(Boolean) || (await serversOn(x)).length > 0;
}

interface Suspension {
  /** True when something was turned off. */
  changed: boolean;
  /** True when an input method may still turn keys into other text. */
  composing: boolean;
}

/** Has the display's input methods pass keys on as they are. End with `restoreInputMethods`. */
export async function suspendInputMethods(x: XConnection): Promise<Suspension> {
  const servers = new Set(await serversOn(x));
  let changed = false;
  for (const framework of FRAMEWORKS) {
    const save = async (state: unknown): Promise<void> => {
      const [name, json] = [await x.atom(propertyOf(framework)), Buffer.from(JSON.stringify(state))];
      await x.request('ChangeProperty', 0, x.root, name, await x.atom('UTF8_STRING'), 8, json);
      changed = true;
    };
    const outcome = await tell(x, framework, servers.has(framework.server), (bus) =>
      framework.turnOff(bus, save),
    );
    if (outcome === 'done') servers.delete(framework.server);
    if (outcome === 'failed') servers.add(framework.server);
  }
  return { changed, composing: servers.size > 0 };
}

/** Undoes a suspension, of this run or of one that crashed. */
export async function restoreInputMethods(x: XConnection): Promise<void> {
  for (const framework of FRAMEWORKS) {
    const json = await x.textProperty(x.root, propertyOf(framework));
    if (json === undefined) continue;
    const serving = (await serversOn(x)).includes(framework.server);
    await tell(x, framework, serving, async (bus) => framework.turnOn(bus, JSON.parse(json)));
    await x.request('DeleteProperty', x.root, await x.atom(propertyOf(framework)));
  }
}
