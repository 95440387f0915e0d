import { memo, useState } from 'react';
import { ROW_LABELS, type RowStatus, type ShownRow, type ShownTable } from '../../shared/rows.ts';
import { shorten, showInvisible } from '../../shared/text.ts';
import { openTask } from '../stores/navigation.ts';
import { ScrollBox } from '../widgets/scroll-box.tsx';
import type { Tone } from '../widgets/tones.ts';

const PAGE = 200;

const TONES: Record<RowStatus, Tone> = {
  todo: 'plain',
  running: 'active',
  done: 'good',
  failed: 'bad',
  unknown: 'attention',
  invalid: 'bad',
};

export type Settle = (rows: number[], as: 'done' | 'todo') => void;

const isAmiss = ({ status }: ShownRow): boolean => ['failed', 'unknown', 'invalid'].includes(status);

/** The rows, and what has become of each. Without `onSettle`, none can be changed. */
export function RowTable({ table, onSettle }: { table: ShownTable; onSettle?: Settle }) {
  const [most, setMost] = useState(PAGE);
  const [chosen, setChosen] = useState<boolean>();
  const amiss = table.rows.filter(isAmiss);
  const narrowed = amiss.length > 0 && (chosen ?? Boolean(table.problem));
  const rows = narrowed ? amiss : table.rows;
  const names = [Object.keys(table.columns), table.outputs];
  return (
    <>
      {amiss.length > 0 && amiss.length < table.rows.length && (
        <label className="check">
          <input type="checkbox" checked={narrowed} onChange={({ target }) => setChosen(target.checked)} />
          <span>Show only the rows that need you ({amiss.length})</span>
        </label>
      )}
      <ScrollBox label="Rows" className="rows-table">
        <table>
          <thead>
            <tr>
              <th>Row</th>
              {names[0]?.map((name) => (
                <th key={name}>{name}</th>
              ))}
              <th>Status</th>
              {names[1]?.map((name) => (
                <th key={name}>{name}</th>
              ))}
              <td />
            </tr>
          </thead>
          {rows.slice(0, most).map((row) => (
            <Line
              key={row.row}
              row={row}
              values={String(names[0])}
              outputs={String(names[1])}
              onSettle={onSettle}
            />
          ))}
        </table>
        {rows.length > most && (
          <button type="button" className="button small quiet" onClick={() => setMost(most * 5)}>
            Show more of the {rows.length.toLocaleString('en')} rows
          </button>
        )}
      </ScrollBox>
    </>
  );
}

/** The names come joined by commas, which no name holds, so that a row is drawn again only when it changes. */
const Line = memo(function Line(props: {
  row: ShownRow;
  values: string;
  outputs: string;
  onSettle?: Settle;
}) {
  const { row, status, note, session, values, outputs } = props.row;
  const [given = [], taken = []] = [props.values, props.outputs].map((names) =>
    names.split(',').filter(Boolean),
  );
  const cell = (name: string, text = '') => (
    <td key={name} dir="auto" title={text.slice(0, 1000)}>
      {showInvisible(shorten(text.replace(/^\/.*\//, '…/'), 200))}
    </td>
  );
  const action = (label: string, onClick: () => void, quiet = true) => (
    <button
      type="button"
      className={quiet ? 'button small quiet' : 'button small'}
      aria-label={`${label}: row ${row}`}
      onClick={onClick}
    >
      {label}
    </button>
  );
  const { onSettle } = props;
  return (
    <tbody>
      <tr>
        <th scope="row">{row}</th>
        {given.map((name) => cell(name, values[name]))}
        <td className="rows-status toned" data-tone={TONES[status]}>
          <span className="dot" /> {ROW_LABELS[status]}
        </td>
        {taken.map((name) => cell(name, outputs?.[name]))}
        <td className="rows-actions">
          {onSettle && status === 'done' && action('Do again', () => onSettle([row], 'todo'))}
          {session && action('Open', () => openTask(session))}
        </td>
      </tr>
      {note && (
        <tr>
          <td colSpan={given.length + taken.length + 3}>
            <div className="row rows-note">
              <span className="hint grow">{showInvisible(note)}</span>
              {onSettle && status === 'unknown' && action('It is done', () => onSettle([row], 'done'), false)}
              {onSettle && status === 'unknown' && action('Do again', () => onSettle([row], 'todo'), false)}
            </div>
          </td>
        </tr>
      )}
    </tbody>
  );
});
