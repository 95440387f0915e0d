import type { Bus } from '../accessibility/bus.ts';
import type { Framework } from './framework.ts';

const NAME = 'org.fcitx.Fcitx5';
const DAEMON = {
  destination: 'org.freedesktop.DBus',
  path: '/org/freedesktop/DBus',
  interface: 'org.freedesktop.DBus',
};

const ask = (bus: Bus, member: string): Promise<unknown> =>
  bus.call({ destination: NAME, path: '/controller', interface: 'org.fcitx.Fcitx.Controller1', member });

/** With no text field in focus, it names none. */
const isPlain = async (bus: Bus): Promise<boolean> =>
  /^(keyboard-|$)/.test(String(await ask(bus, 'CurrentInputMethod')));

export const fcitx: Framework = {
  server: 'fcitx',
  address: async ({ own, serving }) => (own || serving ? process.env.DBUS_SESSION_BUS_ADDRESS : undefined),
  // A call by its name would start it.
  greet: (bus) => bus.call({ ...DAEMON, member: 'GetNameOwner', signature: 's', body: [NAME] }),
  async turnOff(bus, save) {
    if (await isPlain(bus)) return;
    await save(true);
    await ask(bus, 'Deactivate');
    if (!(await isPlain(bus))) throw new Error('its first input method is not a keyboard layout');
  },
  turnOn: async (bus) => void (await ask(bus, 'Activate')),
};
