import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';

/** Damage that SQLite raised no error for. */
export class Damage extends Error {}

/** One connection, with its prepared statements kept. Row types are the caller's word. */
export class Database {
  readonly connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(connection: DatabaseSync) {
    this.connection = connection;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepare(sql).run(...values).changes);
  }

  /** Joins the transaction in progress, if there is one. */
  transaction<T>(work: () => T): T {
    if (this.connection.isTransaction) return work();
    this.connection.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.connection.exec('COMMIT');
      return result;
    } catch (error) {
      // SQLite has already rolled back after some faults, such as a full disk.
      if (this.connection.isTransaction) this.connection.exec('ROLLBACK');
      throw error;
    }
  }

  /** Its commits outlast a crash at once, and a power cut from the next ordinary commit on. They wait for no disk. */
  unflushed<T>(work: () => T): T {
    this.connection.exec('PRAGMA synchronous = NORMAL');
    try {
      return work();
    } finally {
      this.connection.exec('PRAGMA synchronous = FULL');
    }
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.connection.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
