import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import dbus from '@homebridge/dbus-native';
import { startDisplay, until } from './display.ts';

/** A display with what a desktop adds to one: dunst for notifications, and a host for tray icons. */
export async function startDesktopShell() {
  const screen = await startDisplay({ size: '1440x960', bus: true });
  function connect() {
    const client = (dbus as any).sessionBus({ busAddress: screen.env.DBUS_SESSION_BUS_ADDRESS });
    client.connection.on('error', () => {});
    return client;
  }
  const bus = connect();
  const invoke = (message: object, client = bus) =>
    new Promise<any>((resolve, reject) =>
      client.invoke(message, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value))),
    );
  const daemon = {
    destination: 'org.freedesktop.DBus',
    path: '/org/freedesktop/DBus',
    interface: 'org.freedesktop.DBus',
  };

  const config = join(screen.home, 'dunstrc');
  const rules = '[all]\nsummary = "*"\ntimeout = 0\n';
  writeFileSync(
    config,
    `[global]\nmarkup = full\norigin = top-right\noffset = 0x0\nmouse_left_click = do_action\n${rules}`,
  );
  screen.launch('dunst', ['-config', config]);
  await until(
    () =>
      invoke({ ...daemon, member: 'NameHasOwner', signature: 's', body: ['org.freedesktop.Notifications'] }),
    'dunst',
  );

  const monitor = connect();
  const notifications: { title: string; body: string; actions: string[] }[] = [];
  await invoke(
    { ...daemon, member: 'AddMatch', signature: 's', body: ["eavesdrop=true,member='Notify'"] },
    monitor,
  );
  // The library would otherwise answer the calls that it overhears.
  monitor.connection.removeAllListeners('message').on('message', ({ member, body }: any) => {
    if (member === 'Notify') notifications.push({ title: body[3], body: body[4], actions: body[5] });
  });

  let item: string | undefined;
  const watcher = 'org.kde.StatusNotifierWatcher';
  bus.exportInterface(
    {
      IsStatusNotifierHostRegistered: true,
      RegisterStatusNotifierItem(name: string) {
        item = name;
      },
    },
    '/StatusNotifierWatcher',
    {
      name: watcher,
      methods: { RegisterStatusNotifierItem: ['s', ''] },
      properties: { IsStatusNotifierHostRegistered: 'b' },
      signals: {},
    },
  );
  await invoke({ ...daemon, member: 'RequestName', signature: 'su', body: [watcher, 0] });

  return {
    screen,
    notifications,
    showing: async () => Number(await screen.run('dunstctl', 'count', 'displayed')),
    async tray(property: string) {
      const destination = await until(() => item, 'a tray icon');
      const get = { interface: 'org.freedesktop.DBus.Properties', member: 'Get', signature: 'ss' };
      const body = ['org.kde.StatusNotifierItem', property];
      return JSON.stringify((await invoke({ ...get, destination, path: '/StatusNotifierItem', body }))[1]);
    },
    async stop() {
      for (const client of [bus, monitor]) client.connection.end();
      await screen.stop();
    },
  };
}
