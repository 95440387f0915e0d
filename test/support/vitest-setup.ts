import { afterAll } from 'vitest';
import { removeTempFolders, tempFolder } from './temp.ts';

// No test may reach the person's own display, bus, API or data by default.
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC_|DESKHAND_(HOME|SECRET)|DISPLAY$|WAYLAND_DISPLAY$|XAUTHORITY$|DBUS_)/.test(name))
    delete process.env[name];
}
process.env.DBUS_SESSION_BUS_ADDRESS = 'disabled:';
process.env.DESKHAND_DISPLAYS = '';
process.env.XDG_STATE_HOME = tempFolder();

afterAll(removeTempFolders);
