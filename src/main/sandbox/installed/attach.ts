import { existsSync } from 'node:fs';
import { listFile } from '../shelf.ts';
import { type OpenDesktop, openDesktops } from './open-desktops.ts';

/** Gives a desktop that is starting the programs that were added to it, now and whenever they change. */
export async function attachShelf(desktop: OpenDesktop): Promise<void> {
  const { shelf, gone } = desktop;
  gone.throwIfAborted();
  openDesktops.set(shelf, desktop);
  gone.addEventListener('abort', () => openDesktops.get(shelf) === desktop && openDesktops.delete(shelf));
  if (existsSync(listFile(shelf))) await (await import('./changes.ts')).showPrograms(desktop);
  desktop.started = true;
}
