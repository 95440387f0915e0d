import { createWriteStream } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Failure, messageOf } from '../../shared/problem.ts';
import type { BrowserOffer } from '../../shared/system.ts';
import { type AppSearch, findApps } from '../sandbox/apps.ts';
import { installAsRoot } from '../sandbox/installed/on-system.ts';
import { mkdtemp, rm } from '../util/disk.ts';
import { type Distribution, findDistribution, installAdvice } from '../util/distribution.ts';

const CHROME = `https://dl.google.com/linux/direct/google-chrome-stable_current_${process.arch === 'x64' ? 'amd64' : process.arch}.deb`;
const DOWNLOAD_MS = 30 * 60_000;

export interface Machine {
  distribution?: Distribution;
  search?: AppSearch;
}

const hasChromium = (search?: AppSearch): boolean =>
  findApps(search).apps.some(({ id }) => id === 'chromium');

/** The browser that one step would install, where private desktops have no Chromium and there is apt. */
export function browserOffer({
  distribution = findDistribution(),
  search,
}: Machine = {}): BrowserOffer | null {
  if (distribution.manager !== 'apt' || hasChromium(search)) return null;
  return distribution.snapBrowsers
    ? { name: 'Google Chrome', from: 'Google, under its terms' }
    : { name: 'Chromium', from: 'the system’s package sources' };
}

/**
 * Installs it for the whole computer, through the system's password prompt, so that every desktop has it and the
 * system keeps it up to date. Gives what came of it, in words.
 */
export async function installBrowser(
  {
    fetch: get,
    terminal,
    ...machine
  }: Machine & { fetch: (url: string, init: RequestInit) => Promise<Response>; terminal?: boolean },
  signal: AbortSignal,
): Promise<string> {
  const { distribution = findDistribution(), search } = machine;
  if (hasChromium(search)) return 'Private desktops have Chromium or Chrome already.';
  const offer = browserOffer(machine);
  const byHand = distribution.snapBrowsers
    ? 'Download the .deb from https://www.google.com/chrome, and install it with “sudo apt install ./FILE”.'
    : installAdvice(['chromium'], distribution);
  if (!offer) throw new Failure('This system has no apt, so Deskhand cannot install a browser.', byHand);
  const folder = await mkdtemp(join(tmpdir(), 'deskhand-browser-'));
  try {
    const file = join(folder, 'google-chrome.deb');
    if (distribution.snapBrowsers) {
      await download(file).catch((error: unknown) => {
        signal.throwIfAborted();
        throw new Failure(
          `${offer.name} could not be downloaded (${messageOf(error)}). Nothing was installed.`,
          byHand,
        );
      });
    }
    await installAsRoot([distribution.snapBrowsers ? file : 'chromium'], { byHand, terminal }, signal);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  if (!hasChromium(search)) throw new Failure(`apt ended, but ${offer.name} is not there.`, byHand);
  return `${offer.name} is installed. A desktop that is open gets its button when it is next opened.`;

  async function download(file: string): Promise<void> {
    const response = await get(CHROME, {
      signal: AbortSignal.any([signal, AbortSignal.timeout(DOWNLOAD_MS)]),
    });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    await pipeline(response.body, createWriteStream(file));
  }
}
