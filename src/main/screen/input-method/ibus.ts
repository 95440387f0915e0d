import { readdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { z } from 'zod';
import { sleep } from '../../util/waiting.ts';
import type { Bus } from '../accessibility/bus.ts';
import type { Framework } from './framework.ts';

const IBUS = { destination: 'org.freedesktop.IBus', path: '/org/freedesktop/IBus' };
const CONTEXT = 'org.freedesktop.IBus.InputContext';
/** It passes keys on as they are, whatever the layout. */
const PLAIN_ENGINE = 'xkb:us::eng';
const CAPABILITY = { focus: 8, properties: 16 };
const PROPERTY = { radio: 2, menu: 3, checked: 1 };
/** How long an engine gets to list its switches. One that has none says nothing. */
const LISTING_MS = 400;

/** One of an engine's switches, such as Hangul or Latin. A new engine starts with its defaults. */
const Switch = z.object({ key: z.string(), type: z.number(), state: z.number(), symbol: z.string() });
type Switch = z.infer<typeof Switch>;
const Saved = z.object({ engine: z.string(), switches: z.array(Switch) });

/** IBus sends an object as a variant that holds its class, its attachments and then its fields. */
function fieldsOf(variant: unknown): unknown[] {
  const struct: unknown = Array.isArray(variant) ? variant[1]?.[0] : undefined;
  return Array.isArray(struct) ? struct.slice(2) : [];
}

function switchesIn(list: unknown): Switch[] {
  const [properties] = fieldsOf(list);
  return (Array.isArray(properties) ? properties : []).flatMap((property) => {
    const [key, type, , , , , , state, children, symbol] = fieldsOf(property);
    if (type === PROPERTY.menu) return switchesIn(children);
    return Switch.safeParse({ key, type, state, symbol: fieldsOf(symbol)[0] ?? '' }).data ?? [];
  });
}

const ask = (bus: Bus, member: string, ...words: string[]): Promise<unknown> =>
  bus.call({
    ...IBUS,
    interface: IBUS.destination,
    member,
    signature: 's'.repeat(words.length),
    body: words,
  });

/** An engine tells its switches only to the text field that it serves, so this lends it one for a moment. */
async function withSwitches(bus: Bus, settle: Switch[] = []): Promise<Switch[]> {
  const path = String(await ask(bus, 'CreateInputContext', 'Deskhand'));
  const tell = (member: string, signature = '', ...body: unknown[]): Promise<unknown> =>
    bus.call({ ...IBUS, path, interface: CONTEXT, member, signature, body });
  let switches: Switch[] = [];
  const listed = new AbortController();
  bus.onSignal((member, [list]) => {
    if (member !== 'RegisterProperties' || listed.signal.aborted) return;
    switches = switchesIn(list);
    if (switches.length > 0) listed.abort();
  });
  await tell('SetCapabilities', 'u', CAPABILITY.focus | CAPABILITY.properties);
  await tell('FocusIn');
  await sleep(LISTING_MS, listed.signal).catch(() => {});
  for (const { key, type, state, symbol } of settle) {
    const now = switches.find((each) => each.key === key);
    const moved = now && (now.state !== state || now.symbol !== symbol);
    if (moved && (type !== PROPERTY.radio || state === PROPERTY.checked))
      await tell('PropertyActivate', 'su', key, state);
  }
  await tell('FocusOut');
  return switches;
}

export const ibus: Framework = {
  server: 'ibus',
  /** As IBus's own clients find it: in a file that is named after the machine and the display. */
  async address({ display, own }) {
    if (own && process.env.IBUS_ADDRESS) return process.env.IBUS_ADDRESS;
    const [, host, number] = /^(.*):(\d+)/.exec(display) ?? [];
    const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'ibus', 'bus');
    const names = await readdir(folder).catch(() => []);
    const name = names.find((each) => each.endsWith(`-${host || 'unix'}-${number}`));
    return name && parseEnv(await readFile(join(folder, name), 'utf8')).IBUS_ADDRESS;
  },
  greet: (bus) => ask(bus, 'GetAddress'),
  async turnOff(bus, save) {
    if (!(await ask(bus, 'GetUseGlobalEngine'))) throw new Error('each window has an engine of its own');
    // It refuses to answer while no engine is chosen.
    const [engine = PLAIN_ENGINE] = fieldsOf(await ask(bus, 'GetGlobalEngine').catch(() => undefined));
    if (String(engine).startsWith('xkb:')) return;
    await save(Saved.parse({ engine, switches: await withSwitches(bus) }));
    await ask(bus, 'SetGlobalEngine', PLAIN_ENGINE);
  },
  async turnOn(bus, saved) {
    const { engine, switches } = Saved.parse(saved);
    // The person may have chosen another since.
    if (fieldsOf(await ask(bus, 'GetGlobalEngine'))[0] !== PLAIN_ENGINE) return;
    await ask(bus, 'SetGlobalEngine', engine);
    if (switches.length > 0) await withSwitches(bus, switches);
  },
};
