import './rows.css';
import { useCallback, useState } from 'react';
import type { RoutineCard } from '../../shared/routines/approvals.ts';
import { type SavedRoutine, takesFiles } from '../../shared/routines/routines.ts';
import { countRows, isDue, type RowsRequest, tallyWords } from '../../shared/rows.ts';
import { counted } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { RoutineApproval } from '../routines/approval/routine-card.tsx';
import { openRoutines } from '../routines/places.ts';
import { choiceKey, type RowsChoice } from '../routines/rows-choice.ts';
import { useDraft } from '../stores/drafts.ts';
import { attempt } from '../stores/messages.ts';
import { useCall } from '../stores/queries.ts';
import { useRowRuns } from '../stores/row-runs.ts';
import { desktopWords } from '../task-form/task-draft.ts';
import { pathsOf } from '../task-form/task-files.tsx';
import { MODE_SUMMARIES } from '../task-form/task-form.tsx';
import { EmptyState } from '../widgets/empty-state.tsx';
import { Form } from '../widgets/form.tsx';
import { FormFooter } from '../widgets/form-footer.tsx';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { Page } from '../widgets/page.tsx';
import { useWork } from '../widgets/use-work.ts';
import { ColumnFields } from './column-fields.tsx';
import { Progress } from './progress.tsx';
import { RowTable, type Settle } from './row-table.tsx';
import { useTable } from './use-table.ts';

export function RowsView({ id }: { id: string }) {
  const { last: routines, problem } = useCall('listRoutines');
  const [choice, keep] = useDraft<RowsChoice>(choiceKey(id));
  const routine = routines?.find((each) => each.id === id);
  if (routine && choice) return <Rows key={id} routine={routine} choice={choice} keep={keep} />;
  if (!routines) return <ProblemNote problem={problem} />;
  return (
    <EmptyState
      heading="h1"
      icon="info"
      title="This routine has been removed"
      text="Its rows are in History."
    />
  );
}

/** A value is the same for every row only where the person has said so. */
function requestOf({ table, values, columns = {}, ...rest }: RowsChoice): RowsRequest | undefined {
  const same = Object.entries(values).filter(([name, text]) => columns[name] === '' && text !== '');
  return table === undefined ? undefined : { ...rest, table, columns, values: Object.fromEntries(same) };
}

interface Props {
  routine: SavedRoutine;
  choice: RowsChoice;
  keep(choice: RowsChoice): void;
}

function Rows({ routine, choice, keep }: Props) {
  const latest = useRowRuns(({ runs }) => runs.find((run) => run.routine === routine.id));
  const running = latest?.running ? latest : undefined;
  // A check would replace the table that the card is about.
  const [asking, setAsking] = useState<{ card: RoutineCard; plan: string }>();
  const {
    table,
    problem: unread,
    current,
    again,
  } = useTable(asking ? undefined : requestOf(choice), running);
  const { busy, problem, run, dismiss } = useWork();
  const [saved, setSaved] = useState<string | null>(null);
  const plan = table?.plan ?? '';
  // biome-ignore lint/correctness/useExhaustiveDependencies: `again` is new each time, and always does the same
  const settle = useCallback<Settle>(
    (rows, as) => void attempt(api.settleRows({ plan, rows, as })).then(again),
    [plan],
  );

  function change(part: Partial<RowsChoice>): void {
    dismiss();
    keep({ ...choice, ...part });
  }
  const pick = (path: string | null | undefined) =>
    path && change({ table: path, sheet: undefined, columns: undefined });
  const chooser = (label: string, folder: boolean, primary = false) => (
    <button
      type="button"
      className={primary ? 'button primary' : 'button'}
      onClick={() => attempt(api.chooseRows({ folder }).then(pick))}
    >
      {label}
    </button>
  );
  const choosers = (primary: boolean) => (
    <>
      {chooser('Choose a table…', false, primary)}
      {routine.values.some(takesFiles) && chooser('Choose a folder…', true)}
    </>
  );

  async function submit(): Promise<void> {
    if (!current || running) return;
    setSaved(null);
    const card = await api.getRowsCard({ plan });
    if (card) setAsking({ card, plan });
    else await api.runRows({ plan });
  }

  const title = `Run “${routine.name}” for each row`;
  if (asking) {
    const start = () => api.runRows({ plan: asking.plan }).then(() => setAsking(undefined));
    return (
      <Page title={title}>
        <RoutineApproval card={asking.card} onApproved={start} onCancel={() => setAsking(undefined)} />
      </Page>
    );
  }

  const rows = table?.rows ?? [];
  const due = rows.filter(isDue).length;
  const counts = countRows(rows);
  const begun = counts.todo + counts.invalid < rows.length;
  const ended = rows.flatMap(({ row, status }) => (status === 'done' || status === 'unknown' ? row : []));
  const halted = !running && latest?.table === choice.table ? latest?.problem : undefined;
  return (
    <Page title={title}>
      <Form
        className="rows-form stack"
        onSubmit={() => run(submit)}
        onDrop={({ dataTransfer }) => running || pick(pathsOf(dataTransfer.files)[0])}
      >
        {choice.table === undefined ? (
          <EmptyState
            icon="file"
            title="Choose the rows, or drop them here"
            text={`A CSV, XLSX or ODS file with a column for each value: ${routine.values.map(({ name }) => name).join(', ')}. Every row is checked before the first one runs.`}
          >
            <div className="row">{choosers(true)}</div>
          </EmptyState>
        ) : (
          <div className="row">
            <bdi className="prose grow">{choice.table}</bdi>
            {!running && choosers(false)}
          </div>
        )}
        {table && !running && (
          <ColumnFields routine={routine} table={table} choice={choice} onChange={change} />
        )}
        {!running && table?.notes.map((note) => <Note key={note}>{note}</Note>)}
        {running && <Progress run={running} />}
        {table && rows.length > 0 && (
          <>
            <div className="row">
              <h2 className="field-label grow">{tallyWords(counts)}</h2>
              {!running && due === 0 && ended.length > 1 && (
                <button type="button" className="button small quiet" onClick={() => settle(ended, 'todo')}>
                  Do all again
                </button>
              )}
              {begun && (
                <button
                  type="button"
                  className="button small"
                  onClick={() => attempt(api.saveRowResults({ plan }).then((path) => setSaved(path)))}
                >
                  Save the results…
                </button>
              )}
            </div>
            {saved && (
              <Note tone="good" icon="check" role="status">
                Saved to <bdi className="prose">{saved}</bdi>.
              </Note>
            )}
            <RowTable table={table} onSettle={running ? undefined : settle} />
          </>
        )}
        <FormFooter problem={unread ?? table?.problem ?? problem ?? halted}>
          {running && (
            <button
              type="button"
              className="button"
              onClick={() => attempt(api.stopRows({ plan: running.plan }))}
            >
              Stop
            </button>
          )}
          {!running && due > 0 && !table?.problem && (
            <button type="submit" className="button primary" aria-disabled={busy || !current}>
              {begun ? 'Go on with' : 'Run'} {counted(due, 'row')}
            </button>
          )}
          {!running && (
            <button
              type="button"
              className="button"
              onClick={() => openRoutines({ page: 'run', routine: routine.id })}
            >
              Back
            </button>
          )}
          <span className="hint">
            {desktopWords(choice.options.desktop)} · {MODE_SUMMARIES[choice.options.approval.mode]}
          </span>
        </FormFooter>
      </Form>
    </Page>
  );
}
