import { z } from 'zod';
import type { Problem } from '../problem.ts';
import type { SystemCheck } from '../system.ts';
import { takes } from './call.ts';

/** A place in the window. */
export type Route =
  | { view: 'new' | 'history' | 'desktops' | 'library' | 'routines' | 'welcome' | 'shortcuts' }
  /** `section` is the title of the one to scroll to. */
  | { view: 'settings'; section?: string }
  /** The latest run of a table with that routine. */
  | { view: 'rows'; routine: string }
  | { view: 'task'; id: string };

export interface MachineReport {
  checks: SystemCheck[];
  /** Installs all that is lacking. Unset when nothing is, or the package manager is unknown. */
  command?: string;
}

export const applicationCalls = {
  checkMachine: takes(z.void()).gives<MachineReport>(),
  /** Tells which session the page shows, so that no notification repeats what is in sight. */
  setShownSession: takes(z.object({ session: z.string().nullable() })).gives(),
  copyDiagnostics: takes(z.void()).gives(),
};

export interface ApplicationTopics {
  /** The person chose this in the menu, the tray or a notification. */
  navigate: Route;
  /** An unexpected error in the main process. */
  fault: Problem;
}
