import { homedir } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import { existsSync, statSync } from '../../util/disk.ts';
import { realPath } from '../../util/folders.ts';
import { isInside } from '../../util/paths.ts';

/** Anything in these is the system's, or holds the sockets of the person's display and D-Bus. */
const CLOSED = /^\/(proc|sys|dev|boot|run(?!\/media\/)|tmp\/(\.X11-unix|deskhand-desktop-[^/]*))(\/|$)/;
/** These are refused themselves, but not the folders in them. */
const TOO_WIDE = ['/tmp', '/var', '/var/tmp', '/usr', '/usr/bin', '/usr/lib', '/etc', '/opt', '/home'];
const NARROWER = 'Choose a folder that holds only what the task needs, or drop the files on the task.';

/** Gives the real path of a folder that a task may work in, or says why it may not. */
export function checkWorkFolder(given: string, dataFolder: string): string {
  const folder = realPath(given);
  if (!existsSync(folder))
    throw new Failure(`The work folder ${given} does not exist.`, 'Make it, or choose another.');
  if (!statSync(folder).isDirectory()) {
    throw new Failure(
      `The work folder ${given} is a file.`,
      'Choose a folder, or drop the file on the task.',
    );
  }
  if (isInside(realPath(homedir()), folder)) {
    const what = folder === '/' ? 'every file on this computer' : 'your whole home folder';
    throw new Failure(`${given} cannot be a work folder: it would give the task ${what}.`, NARROWER);
  }
  if (CLOSED.test(folder) || TOO_WIDE.includes(folder)) {
    throw new Failure(
      `${given} cannot be a work folder: the system and other programs depend on it.`,
      NARROWER,
    );
  }
  if (isOwnData(folder, dataFolder)) {
    throw new Failure(`${given} cannot be a work folder: it is Deskhand’s own data.`, NARROWER);
  }
  return folder;
}

/** With DESKHAND_HOME set, the default work folders are in the data folder's `work`, which is not data. */
export function isOwnData(path: string, dataFolder: string): boolean {
  const data = realPath(dataFolder);
  return isInside(path, data) && !isInside(path, join(data, 'work'));
}
