import type { Programs } from '../../programs/programs.ts';
import type { Mounts } from '../mounts.ts';
import type { Setup } from '../setup.ts';

export interface OpenDesktop {
  shelf: string;
  mounts: Mounts;
  setup: Setup;
  programs: Programs;
  gone: AbortSignal;
  /** Set once commands may be running on it. */
  started?: boolean;
}

/** The sandboxed desktops that this process has open, by their shelves. */
export const openDesktops = new Map<string, OpenDesktop>();
