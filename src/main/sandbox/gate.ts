import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { basename } from 'node:path';
import { z } from 'zod';
import { isSystemPath } from './system-folders.ts';

const LONGEST_GREETING = 16_384;
export const UNANSWERED = 'This connection needs the person’s approval, which cannot be asked for now.';

/** The process that made a connection. A confined one can forge all but that it is confined. */
const Owner = z.object({
  program: z.string(),
  commandLine: z.string(),
  confined: z.boolean(),
  /** Names the command that it came from. */
  ticket: z.string().optional(),
  /** In a terminal: its shell, and when that started the command that it came from, in seconds since the machine did. */
  job: z.object({ shell: z.number(), start: z.number() }).optional(),
});
export type Owner = z.infer<typeof Owner>;
const Greeting = z.object({ key: z.string(), owner: Owner.nullable() });

export interface Connection {
  host: string;
  port: number;
  /** Null when it had closed its end before it could be looked for. */
  owner: Owner | null;
}

export function isBrowser({ program, confined }: Owner): boolean {
  // A browser that is upgraded while it runs has lost its file.
  const isNamed = /^(firefox(-esr|-bin)?|chrome|chromium(-browser)?)( \(deleted\))?$/.test(basename(program));
  return !confined && isNamed && isSystemPath(program);
}

/** Decides which connections leave a sandbox. Each answer is why one is refused, or undefined. */
export interface Guard {
  /** May take as long as the person does. Nothing is sent meanwhile, and the name is not looked up. */
  admit(connection: Connection): Promise<string | undefined>;
}

/** Knows the connections that are open, so that a new rule can end them. */
export class Gate {
  /** Whether the person is typing or clicking on the desktop. */
  isPersons = (): boolean => false;
  /** The shells of the desktop's terminals that are waiting for a command. */
  waitingShells = (): number[] => [];
  /** Only the spawner has it, so no other program can say whose a connection is. */
  readonly key = randomUUID();
  readonly #open = new Map<() => void, Connection>();
  /** That of the latest task, which goes on answering for what the task left running. */
  #guard: Guard | undefined;
  #awaitsGuard = false;

  guardWith(guard: Guard): void {
    this.#guard = guard;
    this.#awaitsGuard = false;
  }

  /** Another task is about to begin. What the last one allowed must not reach its folders or its network. */
  awaitGuard(): void {
    this.#awaitsGuard = this.#guard !== undefined;
  }

  async admit(connection: Connection): Promise<string | undefined> {
    const { owner } = connection;
    if (this.#awaitsGuard && !(owner && isBrowser(owner)) && !this.isPersons()) return UNANSWERED;
    return this.#guard?.admit(connection);
  }

  /** Reads the spawner's first line, and ends a connection that has none. */
  greet(socket: Socket, accept: (owner: Owner | null) => void): void {
    let line = '';
    const read = (chunk: Buffer): void => {
      line += chunk.toString();
      if (!line.includes('\n') && line.length < LONGEST_GREETING) return;
      socket.off('data', read).pause();
      const greeting = parseGreeting(line);
      if (greeting?.key !== this.key) return void socket.destroy();
      socket.write('\n');
      accept(greeting.owner);
    };
    socket.on('data', read);
  }

  /** Gives the function to call once the connection has closed. */
  track(connection: Connection, end: () => void): () => void {
    this.#open.set(end, connection);
    return () => void this.#open.delete(end);
  }

  get open(): Connection[] {
    return [...this.#open.values()];
  }

  endWhere(isBlocked: (connection: Connection) => boolean): void {
    for (const [end, connection] of this.#open) if (isBlocked(connection)) end();
  }
}

function parseGreeting(line: string): z.infer<typeof Greeting> | undefined {
  try {
    return Greeting.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
