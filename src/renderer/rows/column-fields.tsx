import type { SavedRoutine } from '../../shared/routines/routines.ts';
import type { ShownTable } from '../../shared/rows.ts';
import type { RowsChoice } from '../routines/rows-choice.ts';
import { ValueField } from '../routines/value-field.tsx';
import { Select } from '../widgets/select.tsx';

interface Props {
  routine: SavedRoutine;
  table: ShownTable;
  choice: RowsChoice;
  onChange(change: Partial<RowsChoice>): void;
}

/** With this before it, a heading keeps its place among the choices even if it is a number. */
const COLUMN = 'column:';

/** Which sheet has the rows, and where each value comes from. */
export function ColumnFields({ routine, table, choice, onChange }: Props) {
  const { columns = {}, values } = choice;
  const headings = table.headings
    .filter(Boolean)
    .map((heading) => [COLUMN + heading, `The column “${heading}”`]);
  return (
    <div className="field-grid">
      {table.sheets.length > 1 && (
        <Select<string>
          label="Sheet"
          value={table.sheet ?? ''}
          choices={Object.fromEntries([
            ...(table.sheet === undefined ? [['', 'Choose…']] : []),
            ...table.sheets.map((sheet) => [sheet, sheet]),
          ])}
          onChange={(sheet) => onChange({ sheet, columns: undefined })}
        />
      )}
      {routine.values.map((value) => {
        const { name } = value;
        const heading = columns[name] ?? table.columns[name];
        const unset = value.default === undefined ? 'Choose…' : 'Its default';
        return (
          <div key={name} className="rows-column">
            <Select<string>
              label={name}
              value={heading === undefined ? 'unset' : heading ? COLUMN + heading : 'same'}
              choices={{
                ...(heading === undefined && { unset }),
                ...Object.fromEntries(headings),
                same: 'The same for every row',
              }}
              onChange={(chosen) =>
                onChange({ columns: { ...columns, [name]: chosen.slice(COLUMN.length) } })
              }
            />
            {heading === '' && (
              <ValueField
                value={value}
                label={`${name} for every row`}
                text={values[name] ?? value.default ?? ''}
                onChange={(text) => onChange({ values: { ...values, [name]: text } })}
              />
            )}
          </div>
        );
      })}
    </div>
  );
}
