import { randomBytes, randomInt } from 'node:crypto';
import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { Failure, messageOf } from '../../shared/problem.ts';

export const X_SOCKETS = '/tmp/.X11-unix';

export interface DisplayNumber {
  number: number;
  socket: string;
  lock: string;
}

/**
 * Claims a display number as X servers do, by making its lock file. With `target`, the number's socket
 * becomes a link to that; without, the X server is to make the socket itself.
 */
export function reserveDisplay(target?: string): DisplayNumber {
  // Clients try a display's abstract socket first, so a number that has one is not free either.
  const listening = readFileSync('/proc/net/unix', 'utf8');
  try {
    if (mkdirSync(X_SOCKETS, { recursive: true })) chmodSync(X_SOCKETS, 0o1777);
    for (let attempt = 0; attempt < 100; attempt++) {
      const number = randomInt(200, 1000);
      const claim = { number, socket: `${X_SOCKETS}/X${number}`, lock: `/tmp/.X${number}-lock` };
      if (!listening.includes(`${claim.socket}\n`) && tryClaim(claim, target)) return claim;
    }
    throw new Error('no display number is free');
  } catch (error) {
    throw new Failure(
      `Deskhand could not add a display to ${X_SOCKETS} (${messageOf(error)}).`,
      `Make that folder writable for everyone: sudo chmod 1777 ${X_SOCKETS}`,
    );
  }
}

function tryClaim({ socket, lock }: DisplayNumber, target: string | undefined): boolean {
  let locked = false;
  try {
    if (lstatSync(socket, { throwIfNoEntry: false })) return false;
    writeFileSync(lock, `${String(process.pid).padStart(10)}\n`, { flag: 'wx', mode: 0o444 });
    locked = true;
    if (target) symlinkSync(target, socket);
    return true;
  } catch (error) {
    if (locked) rmSync(lock);
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** An Xauthority file with a new cookie, good for any host name. */
export function newAuthority(number: number): Buffer {
  const fields = [
    Buffer.alloc(0),
    Buffer.from(`${number}`),
    Buffer.from('MIT-MAGIC-COOKIE-1'),
    randomBytes(16),
  ];
  return Buffer.concat([
    Buffer.of(255, 255),
    ...fields.flatMap((field) => [Buffer.of(0, field.length), field]),
  ]);
}

/**
 * Gives a socket made inside the sandbox a second name, in a folder that the sandbox cannot see. A hard link
 * holds the socket itself, so nothing done to the first name can lead Deskhand elsewhere.
 */
export function pinSocket(made: string, pinned: string): void {
  linkSync(made, pinned);
  if (lstatSync(pinned).isSocket()) return;
  rmSync(pinned);
  throw new Failure('One of the private desktop’s sockets was replaced as it started.', 'Try again.');
}
