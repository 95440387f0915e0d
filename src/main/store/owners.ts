import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import { type Lock, tryLock } from '../util/lock.ts';

const OPENING_TIMEOUT_MS = 120_000;

/** Each process that has the data open holds a lock on a file named after it. A crash releases the lock. */
export class Owners {
  readonly self: string = randomUUID();
  readonly #folder: string;
  #lock: Lock | undefined;

  constructor(dataFolder: string) {
    this.#folder = join(dataFolder, 'owners');
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
  }

  /** Opens the data while no other process is doing so, and then counts this one among the owners. */
  join<T>(open: () => T): T {
    const opening = tryLock(join(this.#folder, '..', 'opening.lock'), OPENING_TIMEOUT_MS);
    if (!opening) {
      throw new Failure('Another Deskhand is still opening the same data.', 'Wait for it, and try again.');
    }
    try {
      for (const owner of readdirSync(this.#folder)) {
        if (!this.isAlive(owner)) rmSync(join(this.#folder, owner), { force: true });
      }
      const opened = open();
      this.#lock ??= tryLock(join(this.#folder, this.self));
      return opened;
    } finally {
      opening.release();
    }
  }

  isAlive(owner: string): boolean {
    if (owner === this.self) return true;
    const path = join(this.#folder, owner);
    if (!existsSync(path)) return false;
    const lock = tryLock(path);
    lock?.release();
    return !lock;
  }

  anyOther(): boolean {
    return readdirSync(this.#folder).some((owner) => owner !== this.self && this.isAlive(owner));
  }

  leave(): void {
    rmSync(join(this.#folder, this.self), { force: true });
    this.#lock?.release();
  }
}
