import { type OpenDesktop, openDesktops } from './open-desktops.ts';
import { readShelf } from './shelf.ts';

/** Gives a desktop that is starting the programs that were added to it, now and whenever they change. */
export async function attachShelf(desktop: OpenDesktop): Promise<void> {
  const { shelf, gone } = desktop;
  gone.throwIfAborted();
  openDesktops.set(shelf, desktop);
  gone.addEventListener('abort', () => openDesktops.get(shelf) === desktop && openDesktops.delete(shelf));
  if (readShelf(shelf).layer) await (await import('./changes.ts')).showPrograms(desktop);
}
