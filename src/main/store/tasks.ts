import type { SessionSummary } from '../../shared/sessions/summary.ts';
import type { Task } from '../../shared/tasks/tasks.ts';
import type { Database } from './database.ts';

/** The stored queue. A task leaves it in the transaction that begins its session, so it never runs twice. */
export function taskOperations(database: Database) {
  return {
    queuedTasks: (): Task[] =>
      database
        .all<{ body: string }>('SELECT body FROM tasks ORDER BY position')
        .map(({ body }) => JSON.parse(body)),
    /** A new task goes last; a changed one keeps its place. */
    putTask(task: Task): void {
      database.run(
        `INSERT INTO tasks VALUES (?, (SELECT coalesce(max(position), 0) + 1 FROM tasks), ?)
         ON CONFLICT DO UPDATE SET body = excluded.body`,
        task.id,
        JSON.stringify(task),
      );
    },
    moveTask: (id: string, index: number): void =>
      database.transaction(() => {
        const others = database.all<{ id: string }>(
          'SELECT id FROM tasks WHERE id <> ? ORDER BY position',
          id,
        );
        for (const [position, task] of others.toSpliced(index, 0, { id }).entries()) {
          database.run('UPDATE tasks SET position = ? WHERE id = ?', position, task.id);
        }
      }),
    /** However old they are. */
    unsettledSessions: (): SessionSummary[] =>
      database
        .all<{ body: string }>(
          `SELECT body FROM sessions CROSS JOIN summaries ON session = number
           WHERE CASE WHEN body ->> 'unapplied' THEN coalesce(body ->> 'unsettled', 1)
             ELSE status <> 'done' AND coalesce(body ->> 'unsettled', status = 'interrupted') END`,
        )
        .map(({ body }) => JSON.parse(body)),
    removeTask: (id: string): void => void database.run('DELETE FROM tasks WHERE id = ?', id),
  };
}
