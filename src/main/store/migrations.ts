import type { Database } from './database.ts';
import { addStepFacts } from './format-1-steps.ts';

/** SQL, or a function for what SQL cannot do. */
export type Migration = string | ((database: Database) => void);

/** Migration N takes the database from version N - 1 to N. A released one is never edited. */
export const MIGRATIONS: readonly Migration[] = [
  `
  CREATE TABLE sessions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    owner TEXT,
    stop_requested INTEGER NOT NULL DEFAULT 0,
    last_seq INTEGER NOT NULL DEFAULT 0,
    indexed INTEGER NOT NULL DEFAULT 0,
    status TEXT NOT NULL,
    desktop TEXT NOT NULL,
    pinned INTEGER NOT NULL,
    denials INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX sessions_owned ON sessions (owner) WHERE owner IS NOT NULL;
  CREATE INDEX sessions_unindexed ON sessions (number) WHERE indexed = 0;
  CREATE INDEX sessions_by_time ON sessions (updated_at);
  CREATE INDEX sessions_by_pin ON sessions (pinned, updated_at);

  CREATE TABLE summaries (
    session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    body TEXT NOT NULL
  ) STRICT;

  CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    type TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (session, seq)
  ) STRICT;

  CREATE TABLE search_lines (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    step INTEGER,
    text TEXT NOT NULL,
    folded TEXT NOT NULL,
    PRIMARY KEY (session, seq)
  ) STRICT, WITHOUT ROWID;

  CREATE VIRTUAL TABLE search_words USING fts5 (words, tokenize = 'trigram case_sensitive 1');

  CREATE TABLE spending (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    quarter_hour INTEGER NOT NULL,
    cost REAL NOT NULL,
    PRIMARY KEY (session, quarter_hour)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE blobs (hash TEXT PRIMARY KEY, bytes INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE blob_uses (
    session TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (session, hash)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX blob_uses_by_hash ON blob_uses (hash);

  CREATE TABLE tasks (id TEXT PRIMARY KEY, position INTEGER NOT NULL, body TEXT NOT NULL) STRICT;

  CREATE TABLE documents (
    collection TEXT NOT NULL,
    id TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (collection, id)
  ) STRICT;
  `,
  addStepFacts,
];
