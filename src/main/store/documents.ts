import type { Database } from './database.ts';

type Entry = [id: string, value: unknown];

export function parsedOrUndefined(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** JSON values by collection and id, in the order in which they were first put. */
export function documentOperations(database: Database) {
  return {
    /** The value of a row that is not JSON is undefined. */
    listDocuments: (collection: string): Entry[] =>
      database
        .all<{ id: string; body: string }>(
          'SELECT id, body FROM documents WHERE collection = ? ORDER BY rowid',
          collection,
        )
        .map(({ id, body }) => [id, parsedOrUndefined(body)]),
    /** Undefined if there is none, or it is not JSON. */
    getDocument(collection: string, id: string): unknown {
      const sql = 'SELECT body FROM documents WHERE collection = ? AND id = ?';
      return parsedOrUndefined(database.get<{ body: string }>(sql, collection, id)?.body ?? '');
    },
    deleteCollection: (collection: string): void =>
      void database.run('DELETE FROM documents WHERE collection = ?', collection),
    putDocuments: (collection: string, entries: readonly Entry[]): void =>
      database.transaction(() => {
        for (const [id, value] of entries) {
          database.run(
            'INSERT INTO documents VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body',
            collection,
            id,
            JSON.stringify(value),
          );
        }
      }),
    deleteDocument: (collection: string, id: string): boolean =>
      database.run('DELETE FROM documents WHERE collection = ? AND id = ?', collection, id) > 0,
  };
}
