import { desktopEnvironment, type Setup } from '../../sandbox/setup.ts';
import type { Spawner } from '../../sandbox/spawner.ts';
import type { DisplayAddress } from '../../screen/x11/address.ts';
import { connectDisplay, type XConnection } from '../../screen/x11/connection.ts';
import { topWindows } from '../../screen/x11/top-windows.ts';
import { endLeftovers, runningCommands } from './leftovers.ts';
import { desktopProcesses, isTerminalShell, type OpenFile, openFiles, type Process } from './processes.ts';
import {
  busyTerminals,
  closeWindows,
  endOffice,
  isBrowsers,
  removeOfficeLocks,
  titlesOf,
} from './quitting.ts';

/**
 * A browser may stay to ask about a download or an unsaved page. Left alone, Chromium writes new cookies within 30 s and
 * Firefox within 15 s.
 */
const BROWSER_QUIT_MS = 35_000;

interface Parts {
  /** The process from which all the desktop's programs descend. */
  pid: number;
  address: DisplayAddress;
  spawner: Spawner;
  setup: Setup;
}

/** The programs on a running desktop. */
export class Occupants {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  openFiles(): OpenFile[] {
    return this.#processes().flatMap(openFiles);
  }

  async runningCommands(): Promise<Process[]> {
    const windows = await this.#withDisplay(topWindows);
    return runningCommands(this.#processes(), windows);
  }

  /** By their numbers on the desktop. */
  waitingShells(): number[] {
    return this.#processes().flatMap((each) =>
      isTerminalShell(each) && !each.runsCommand ? each.ownPid : [],
    );
  }

  async endCommands(): Promise<void> {
    await endLeftovers(() => this.#processes(), await this.#withDisplay(topWindows));
  }

  removeLocks(): Promise<void> {
    return removeOfficeLocks(this.#parts.spawner, this.#processes());
  }

  /** Gives the titles of the windows that stay. It stops at the first kind that does, with browsers last. */
  askToQuit(): Promise<string[]> {
    return this.#withDisplay(async (x) => {
      let staying = busyTerminals(await topWindows(x), this.#processes());
      if (staying.length === 0) staying = await closeWindows(x, this.#processes());
      if (staying.length > 0) return titlesOf(staying);
      await this.#quitBrowsers();
      return titlesOf((await topWindows(x)).filter(isBrowsers(this.#processes())));
    });
  }

  /** Asks them all to quit, for a desktop that closes whatever they answer. */
  async dismiss(): Promise<void> {
    const others = this.#withDisplay((x) => closeWindows(x, this.#processes()))
      .catch(() => {})
      .then(() => endOffice(this.#parts.spawner, this.#processes()));
    // Firefox is sent a shortcut, which must not go to a question that another program has opened.
    await others.finally(() => this.#quitBrowsers());
  }

  async #quitBrowsers(): Promise<void> {
    const { spawner, setup } = this.#parts;
    await spawner.ask({ type: 'quit-browsers', env: desktopEnvironment(setup), waitMs: BROWSER_QUIT_MS });
  }

  #processes(): Process[] {
    return desktopProcesses(this.#parts.pid, this.#parts.setup.sandboxed);
  }

  async #withDisplay<T>(use: (x: XConnection) => Promise<T>): Promise<T> {
    const x = await connectDisplay(this.#parts.address);
    return use(x).finally(() => x.close());
  }
}
