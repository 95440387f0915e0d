export interface Connection {
  host: string;
  port: number;
}

/** Decides which connections leave a sandbox. Each answer is why one is refused, or undefined. */
export interface Guard {
  /** May take as long as the person does. Nothing is sent meanwhile, and the name is not looked up. */
  admit(connection: Connection): Promise<string | undefined>;
}

/** Knows the connections that are open, so that a new rule can end them. */
export class Gate {
  /** That of the latest task, which goes on answering for what the task left running. */
  guard: Guard | undefined;
  readonly #open = new Map<() => void, Connection>();

  /** Gives the function to call once the connection has closed. */
  track(connection: Connection, end: () => void): () => void {
    this.#open.set(end, connection);
    return () => void this.#open.delete(end);
  }

  endWhere(isBlocked: (connection: Connection) => boolean): void {
    for (const [end, connection] of this.#open) if (isBlocked(connection)) end();
  }
}
