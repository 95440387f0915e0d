import { useId } from 'react';
import { draftOf } from '../../shared/routines/edits.ts';
import { SAMPLE_ID, type SavedRoutine } from '../../shared/routines/routines.ts';
import { asksClaude, readable } from '../../shared/routines/step-words.ts';
import { counted } from '../../shared/text.ts';
import { NO_MODEL_LABEL } from '../../shared/wording/labels.ts';
import { api } from '../bridge.ts';
import { announce, attempt } from '../stores/messages.ts';
import { refresh } from '../stores/queries.ts';
import { DeleteButton } from '../widgets/delete-button.tsx';
import { parkFocus, takeFocus } from './focus.ts';
import { editRoutine, openRoutines } from './places.ts';

interface Props {
  routine: SavedRoutine;
  focused: boolean;
  /** How many schedules it has. */
  schedules: number;
  onExported(path: string): void;
}

export function RoutineRow({ routine, focused, schedules, onExported }: Props) {
  const { id, name, goal, steps, values, savedAt } = routine;
  const about = useId();
  const own = id !== SAMPLE_ID;
  const facts = [
    counted(steps.length, 'step'),
    values.length > 0 && counted(values.length, 'value'),
    asksClaude(routine) && 'asks Claude on the way',
    schedules > 0 && counted(schedules, 'schedule'),
    !own && NO_MODEL_LABEL.toLowerCase(),
  ];
  const action = (label: string, onClick: () => void) => (
    <button type="button" className="button small quiet" aria-describedby={about} onClick={onClick}>
      {label}
    </button>
  );
  async function remove(): Promise<void> {
    parkFocus();
    if (await attempt(api.removeRoutine({ id }))) announce('Removed, with its schedules.');
    await refresh('listRoutines');
  }
  return (
    <li className="library-row">
      <div className="library-words">
        <h3 id={about} className="one-line" dir="auto">
          {name}
        </h3>
        {readable(goal) !== name && (
          <p className="one-line muted" dir="auto" title={readable(goal)}>
            {readable(goal)}
          </p>
        )}
        <p className="hint">{facts.filter(Boolean).join(' · ')}</p>
        {schedules > 0 && (
          <p className="hint toned routine-warning" data-tone="bad">
            Removing it removes its {schedules > 1 ? 'schedules' : 'schedule'} too.
          </p>
        )}
      </div>
      <div className="row library-actions">
        {own && <DeleteButton verb="Remove" about={about} onConfirm={remove} />}
        {own && action('Edit', () => editRoutine(`saved:${id}:${savedAt}`, () => draftOf(routine)))}
        {action('Export…', () => attempt(api.exportRoutine({ id }).then((path) => path && onExported(path))))}
        {action('Schedule…', () => openRoutines({ page: 'run', routine: id, scheduling: true }))}
        <button
          ref={focused ? takeFocus : undefined}
          type="button"
          className="button small"
          aria-describedby={about}
          onClick={() => openRoutines({ page: 'run', routine: id })}
        >
          Run…
        </button>
      </div>
    </li>
  );
}
