import type { Decider } from '../../approval/review/requests.ts';
import type { Programs } from '../../programs/programs.ts';
import type { LocalFiles } from './addresses.ts';

/** The task that has the browser, or had it last. */
export interface Tenant {
  programs: Programs;
  workFolder: string;
  /** Unset once the task has ended, when the browser is the person's to use. */
  localFiles?: LocalFiles;
}

export interface Owner {
  tenant: Tenant;
  /** Unset where no session has watched, and all is sent. */
  decider: Decider | undefined;
}
