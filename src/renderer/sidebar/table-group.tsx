import type { RowsProgress } from '../../shared/rows.ts';
import { go, useNavigation } from '../stores/navigation.ts';
import { useRowRuns } from '../stores/row-runs.ts';
import { TaskButton } from '../widgets/task-button.tsx';
import type { Tone } from '../widgets/tones.ts';

function standingOf({ running, ended, total, counts }: RowsProgress): { tone: Tone; detail: string } {
  if (running) return { tone: 'active', detail: `${ended} of ${total} rows` };
  const amiss = counts.failed + counts.unknown;
  if (amiss > 0) return { tone: 'attention', detail: `${counts.done} done · ${amiss} for you to see` };
  return counts.todo > 0
    ? { tone: 'plain', detail: `${counts.done} done · ${counts.todo} to do` }
    : { tone: 'good', detail: `${counts.done} done` };
}

/** A table has one entry, in place of one for each row. */
export function TableGroup() {
  const runs = useRowRuns((state) => state.runs);
  const shown = useNavigation(({ route }) => route.view === 'rows' && route.routine);
  if (runs.length === 0) return null;
  return (
    <section aria-label="Tables">
      <div className="sidebar-heading">
        <h2 className="eyebrow">Tables</h2>
      </div>
      <ul>
        {runs.map((run) => (
          <li key={run.routine} className="sidebar-item">
            <TaskButton
              id={run.plan}
              title={run.name}
              {...standingOf(run)}
              aria-current={shown === run.routine ? 'page' : undefined}
              onClick={() => go({ view: 'rows', routine: run.routine })}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}
