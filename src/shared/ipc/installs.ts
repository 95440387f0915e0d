import { z } from 'zod';
import type { InstalledProgram, InstallOffer } from '../installs.ts';
import type { BrowserOffer } from '../system.ts';
import { DesktopName } from '../tasks/desktops.ts';
import { takes } from './call.ts';

const desktop = z.object({ desktop: DesktopName });
const program = desktop.extend({ name: z.string().max(200) });

export const installCalls = {
  listPrograms: takes(desktop).gives<InstalledProgram[]>(),
  /** What adding it would bring. It installs nothing. */
  offerProgram: takes(program).gives<InstallOffer>(),
  /** Gives what went wrong without stopping it. */
  addProgram: takes(program).gives<string[]>(),
  removeProgram: takes(program).gives(),

  getBrowserOffer: takes(z.void()).gives<BrowserOffer | null>(),
  /** Gives what came of it, in words. */
  installBrowser: takes(z.void()).gives<string>(),
};
