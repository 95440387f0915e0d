import type { Duplex, Readable, Writable } from 'node:stream';

export interface SpawnOptions {
  /** The work folder by default. */
  cwd?: string;
  /** Added to the desktop's own environment, which has its DISPLAY. */
  env?: Record<string, string>;
  /** How many two-way pipes the program gets, as descriptors 3 and up. */
  pipes?: number;
}

export interface Program {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  pipes: Duplex[];
  /** The exit status as a shell gives it. It never rejects, and does not wait for the pipes to close. */
  exited: Promise<number>;
  /** Signals the program's whole process group. The default is SIGKILL. */
  kill(signal?: NodeJS.Signals): void;
}

/** Starts programs where the desktop is. Each leads a process group, which ends when Deskhand does. */
export interface Programs {
  /** Rejects with a Failure when the program or the folder does not exist. */
  spawn(argv: readonly string[], options?: SpawnOptions): Promise<Program>;
}
