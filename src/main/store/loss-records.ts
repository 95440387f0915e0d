import { randomUUID } from 'node:crypto';
import type { Loss, RecordedLoss } from '../../shared/losses.ts';
import type { Database } from './database.ts';
import { parsedOrUndefined } from './documents.ts';
import { wake } from './wake-ups.ts';

/** `body` is what a lost document's row held. Once that has changed, the document has been put right. */
interface LossRecord {
  loss: Loss;
  body?: string;
}

function bodyOf(database: Database, loss: Loss): string | undefined {
  if (loss.type !== 'document') return undefined;
  const sql = 'SELECT body FROM documents WHERE collection = ? AND id = ?';
  return database.get<{ body: string }>(sql, loss.collection, loss.name)?.body;
}

/** Losses are documents, so that they come and go with the database that they are about. Gives whether it is news. */
export function recordLoss(database: Database, loss: Loss): boolean {
  const id = loss.type === 'document' ? `${loss.collection}/${loss.name}` : randomUUID();
  const record = JSON.stringify({ loss, body: bodyOf(database, loss) } satisfies LossRecord);
  if (database.get("SELECT 1 FROM documents WHERE collection = 'losses' AND id = ? AND body = ?", id, record))
    return false;
  return database.run("INSERT OR REPLACE INTO documents VALUES ('losses', ?, ?)", id, record) > 0;
}

export function lossOperations(database: Database, folder: string) {
  const losses = (): RecordedLoss[] =>
    database
      .all<{ id: string; body: string }>(
        "SELECT id, body FROM documents WHERE collection = 'losses' ORDER BY rowid",
      )
      .flatMap(({ id, body }): RecordedLoss[] => {
        const record = parsedOrUndefined(body) as LossRecord | undefined;
        if (!record?.loss) return [{ id, type: 'unknown', of: 'documents' }];
        return record.body === bodyOf(database, record.loss) ? [{ id, ...record.loss }] : [];
      });

  return {
    /** Those that the person has neither acknowledged nor put right. */
    losses,
    noteUnreadable(collection: string, names: readonly string[]): void {
      const news = names.filter((name) => recordLoss(database, { type: 'document', collection, name }));
      if (news.length > 0) wake(folder, 'loss');
    },
    /** A row that cannot be read is kept, in a collection that nothing reads. */
    acknowledgeLosses(ids: readonly string[]): void {
      database.transaction(() => {
        for (const loss of losses().filter(({ id }) => ids.includes(id))) {
          database.run("DELETE FROM documents WHERE collection = 'losses' AND id = ?", loss.id);
          if (loss.type !== 'document') continue;
          database.run(
            "UPDATE OR REPLACE documents SET collection = 'unreadable/' || collection WHERE collection = ? AND id = ?",
            loss.collection,
            loss.name,
          );
        }
      });
      wake(folder, 'loss');
    },
  };
}
