import type { ExistingDisplaySpec } from '../../shared/tasks/desktops.ts';
import { counted } from '../../shared/text.ts';
import { useCall } from '../stores/queries.ts';
import { Note } from '../widgets/note.tsx';

/** It is read again on returning to the window, so a program that has been restarted drops off the list. */
export default function UnreadableNote({
  display,
  xauthority,
}: Pick<ExistingDisplaySpec, 'display' | 'xauthority'>) {
  const items = useCall('listUnreadablePrograms', { display, xauthority }).value;
  if (!items?.length) return null;
  const groups = [...Map.groupBy(items, ({ fix }) => fix)];
  return (
    <Note icon="alert" role="status">
      <div className="field">
        <p>
          <strong>Deskhand cannot read {counted(items.length, 'open program')}.</strong> It cannot tell a
          risky click from a harmless one there, so “Risky actions” asks about them all.
        </p>
        <ul className="field" aria-label="Programs that cannot be read">
          {groups.map(([fix, programs]) => (
            <li key={fix}>
              <strong>
                <bdi>{programs.map(({ program }) => program).join(', ')}</bdi>:
              </strong>{' '}
              {fix}
            </li>
          ))}
        </ul>
      </div>
    </Note>
  );
}
