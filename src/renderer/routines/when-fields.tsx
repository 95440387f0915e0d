import './when-fields.css';
import { Failure } from '../../shared/problem.ts';
import { isLanding, type Timed, When } from '../../shared/schedules.ts';
import { Labelled } from '../widgets/field.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { FolderFields } from './folder-fields.tsx';
import { useSchedules } from './use-schedules.ts';
import { ordinal, WEEKDAYS } from './when-words.ts';

const REPEATS = { once: 'Later', daily: 'Daily', weekly: 'Weekly', monthly: 'Monthly' };
const repeatsFor = (fileValues: string[]) =>
  ({ ...REPEATS, ...(fileValues.length > 0 && { folder: 'When a file lands' }) }) as Record<
    When['repeat'],
    string
  >;
const MONTH_DAYS = Array.from({ length: 31 }, (_, index) => index + 1);

export const WHILE_CLOSED =
  'Schedules run only while Deskhand is open. A run that falls due while it is closed is skipped, and one missed in sleep starts on waking.';

/** Tomorrow at nine, to begin with. */
export function startingWhen(repeat: When['repeat'], before?: When, [value = '']: string[] = []): When {
  if (repeat === 'folder') return { repeat, folder: '', names: '', value };
  const time = before && !isLanding(before) ? before.time : '09:00';
  const tomorrow = Temporal.Now.plainDateISO().add({ days: 1 });
  if (repeat === 'once') return { repeat, time, date: tomorrow.toString() };
  if (repeat === 'weekly') return { repeat, time, days: [tomorrow.dayOfWeek] };
  return repeat === 'monthly' ? { repeat, time, day: tomorrow.day } : { repeat, time };
}

/** Throws a Failure that says what is missing. */
export function finishWhen(when: When): When {
  if (When.safeParse(when).success) return when;
  if (isLanding(when)) throw new Failure('No folder is chosen.', 'Choose the one that files will land in.');
  if (!when.time) throw new Failure('The time is not complete.', 'Fill in the hour and the minute.');
  throw when.repeat === 'weekly'
    ? new Failure('No day is chosen.', 'Choose at least one.')
    : new Failure('The date is not complete.', 'Fill in the day, the month and the year.');
}

interface Props {
  /** Unset for now. */
  value: When | undefined;
  onChange(value: When | undefined): void;
  /** A routine's values that take a file. With one, it can start when a file lands. */
  fileValues?: string[];
}

export function WhenFields({ value, onChange, fileValues = [] }: Props) {
  return (
    <Labelled label="Schedule">
      <div className="row when-fields">
        <Segmented
          label="Schedule"
          choices={{ now: 'Now', ...repeatsFor(fileValues) }}
          value={value?.repeat ?? 'now'}
          onChange={(repeat) =>
            onChange(repeat === 'now' ? undefined : startingWhen(repeat, value, fileValues))
          }
        />
        {value && isLanding(value) && (
          <FolderFields value={value} onChange={onChange} fileValues={fileValues} />
        )}
        {value && !isLanding(value) && (
          <Moment
            value={value}
            onChange={onChange}
            note={`${WHILE_CLOSED} An approval waits until you answer it.`}
          />
        )}
      </div>
    </Labelled>
  );
}

interface SetProps {
  value: When;
  onChange(value: When): void;
}

/** For a schedule that exists, where “Now” is no choice. */
export function NewTimeFields({ value, onChange, fileValues }: SetProps & { fileValues: string[] }) {
  return (
    <div className="row when-fields">
      <Segmented
        label="Schedule"
        choices={{ ...repeatsFor(fileValues), once: 'Once' }}
        value={value.repeat}
        onChange={(repeat) => onChange(startingWhen(repeat, value, fileValues))}
      />
      {isLanding(value) ? (
        <FolderFields value={value} onChange={onChange} fileValues={fileValues} />
      ) : (
        <Moment value={value} onChange={onChange} />
      )}
    </div>
  );
}

function Moment({ value, onChange, note }: SetProps & { value: Timed; note?: string }) {
  const { zone } = useSchedules();
  return (
    <>
      <div className="row">
        {value.repeat === 'once' && (
          <input
            className="input"
            type="date"
            aria-label="Date"
            value={value.date}
            onChange={({ target }) => onChange({ ...value, date: target.value })}
          />
        )}
        {value.repeat === 'weekly' && (
          <fieldset className="when-days" aria-label="Days">
            {WEEKDAYS.map((name, index) => (
              <label key={name}>
                <input
                  type="checkbox"
                  aria-label={name}
                  checked={value.days.includes(index + 1)}
                  onChange={({ target }) => {
                    const others = value.days.filter((day) => day !== index + 1);
                    onChange({ ...value, days: target.checked ? [...others, index + 1] : others });
                  }}
                />
                {name.slice(0, 3)}
              </label>
            ))}
          </fieldset>
        )}
        {value.repeat === 'monthly' && (
          <select
            className="input"
            aria-label="Day of the month"
            value={value.day}
            onChange={({ target }) => onChange({ ...value, day: Number(target.value) })}
          >
            {MONTH_DAYS.map((day) => (
              <option key={day} value={day}>
                on the {ordinal(day)}
              </option>
            ))}
          </select>
        )}
        <span className="muted">at</span>
        <input
          className="input"
          type="time"
          aria-label="Time"
          value={value.time}
          onChange={({ target }) => onChange({ ...value, time: target.value })}
        />
      </div>
      <p className="hint">
        {value.repeat === 'monthly' && value.day > 28 && 'A shorter month uses its last day. '}
        In this computer’s time zone ({zone.replaceAll('_', ' ')}). {note}
      </p>
    </>
  );
}
