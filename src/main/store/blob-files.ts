import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import type { Database } from './database.ts';

export function blobPath(folder: string, hash: string): string {
  if (!/^[0-9a-f]{64}$/.test(hash)) throw new Error('not a hash');
  return join(folder, 'blobs', hash.slice(0, 2), hash);
}

export function hashOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** The use is recorded before the file is written, so that no deletion can take a file that is wanted. */
export function putBlob(database: Database, folder: string, session: string, bytes: Uint8Array): string {
  const hash = hashOf(bytes);
  database.transaction(() => {
    database.run('INSERT OR IGNORE INTO blobs VALUES (?, ?)', hash, bytes.byteLength);
    database.run('INSERT OR IGNORE INTO blob_uses VALUES (?, ?)', session, hash);
  });
  const path = blobPath(folder, hash);
  if (statSync(path, { throwIfNoEntry: false })?.size === bytes.byteLength) return hash;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    writeFileSync(partial, bytes, { mode: 0o600, flush: true });
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
  return hash;
}

/** Removes the files that no other session uses. Call it inside a transaction. */
export function releaseBlobs(database: Database, folder: string, session: string): void {
  const hashes = database.all<{ hash: string }>(
    'DELETE FROM blob_uses WHERE session = ? RETURNING hash',
    session,
  );
  for (const { hash } of hashes) {
    if (database.get('SELECT 1 FROM blob_uses WHERE hash = ?', hash)) continue;
    database.run('DELETE FROM blobs WHERE hash = ?', hash);
    rmSync(blobPath(folder, hash), { force: true });
  }
}
