import { basename, dirname, join } from 'node:path';
import { shorten } from '../../../shared/text.ts';
import type { Programs } from '../../programs/programs.ts';
import { runScript } from '../../programs/run-script.ts';
import { OFFICE_SETTINGS } from '../../sandbox/setup.ts';
import { askManager } from '../../screen/x11/arranging.ts';
import type { XConnection } from '../../screen/x11/connection.ts';
import { type TopWindow, topWindows } from '../../screen/x11/top-windows.ts';
import { sleep } from '../../util/waiting.ts';
import { isAlive, openFiles, type Process, signal, withDescendants } from './processes.ts';

const CLOSE_MS = 8000;
/** A window that opens and stays this long is a question. */
const QUESTION_MS = 1000;
const EXIT_MS = 3000;
const LOOK_MS = 50;
const BROWSER = /^(firefox(-esr|-bin)?|chrome|chromium(-browse)?)$/;

const isOffice = ({ name }: Process): boolean => name === 'soffice.bin';

export const isBrowsers =
  (all: Process[]) =>
  ({ pid }: TopWindow): boolean =>
    all.some(({ ownPid, name }) => ownPid === pid && BROWSER.test(name));

export function titlesOf(windows: TopWindow[]): string[] {
  return [...new Set(windows.map(({ title }) => shorten(title, 100) || 'a window with no title'))];
}

/** The terminals in which a command is running. They would close without asking, and take an editor with them. */
export function busyTerminals(windows: TopWindow[], all: Process[]): TopWindow[] {
  return windows.filter(({ pid }) => {
    const owner = all.filter(({ ownPid }) => ownPid === pid);
    return [...withDescendants(all, owner)].some(({ runsCommand }) => runsCommand);
  });
}

/**
 * Asks each window but the browsers' to close, as its own button does, and gives those that stay. A question
 * that this raises is cancelled, which leaves the work as it was.
 */
export async function closeWindows(x: XConnection, all: Process[]): Promise<TopWindow[]> {
  const ownerOf = ({ pid }: TopWindow) => all.find(({ ownPid }) => ownPid === pid);
  // One that takes no such request has no say.
  const ask = (window: TopWindow): Promise<TopWindow[]> =>
    askManager(x, window.id, 'close').then(
      () => [window],
      () => [],
    );
  const before = await topWindows(x);
  const wanted = before.filter((window) => !window.isDialog && !isBrowsers(all)(window));
  const asked = (await Promise.all(wanted.map(ask))).flat();
  const isAmong = (list: TopWindow[]) => (window: TopWindow) => list.some(({ id }) => id === window.id);
  const began = Date.now();
  let unquestioned = began;
  let staying = asked;
  while (staying.length > 0) {
    await sleep(LOOK_MS);
    const now = await topWindows(x);
    staying = asked.filter(isAmong(now));
    const questions = now.filter((window) => !isAmong(before)(window));
    if (!staying.every(({ pid }) => questions.some((question) => question.pid === pid)))
      unquestioned = Date.now();
    if (Date.now() - unquestioned < QUESTION_MS && Date.now() - began < CLOSE_MS) continue;
    await Promise.all(questions.map(ask));
    return staying;
  }
  // They save their settings after their windows have gone.
  const leaving = asked.flatMap((window) => ownerOf(window) ?? []);
  const deadline = Date.now() + EXIT_MS;
  while (leaving.some(isAlive) && Date.now() < deadline) await sleep(LOOK_MS);
  return [];
}

/** Removes the locks beside the documents that LibreOffice has open, which it will not be able to. */
export async function removeOfficeLocks(programs: Programs, all: Process[]): Promise<void> {
  const files = all.filter(isOffice).flatMap(openFiles);
  const locks = files.flatMap(({ path, isWritten }) =>
    isWritten ? join(dirname(path), `.~lock.${basename(path)}#`) : [],
  );
  if (locks.length > 0) await runScript(programs, 'rm -f -- "$@"', locks);
}

/** Ends a LibreOffice that would not quit, so that it leaves no lock and does not open on its recovery dialog. */
export async function endOffice(programs: Programs, all: Process[]): Promise<void> {
  const office = all.filter(isOffice);
  if (office.length === 0) return;
  await removeOfficeLocks(programs, all);
  signal([...all.filter(({ name }) => name === 'oosplash'), ...office], 'SIGKILL');
  const forget = `cd && sed -i '/org.openoffice.Office.Recovery\\/Recovery\\(List\\|Info\\)/d' "$1"`;
  await runScript(programs, forget, [OFFICE_SETTINGS]);
}
