import type { Routine } from '../../shared/routines/routines.ts';
import { DesktopSpec } from '../../shared/tasks/desktops.ts';
import { desktopWords } from '../task-form/task-draft.ts';

function desktopOf({
  display,
  network = 'on',
}: NonNullable<Routine['recordedWith']>): DesktopSpec | undefined {
  if (display.includes(':')) return DesktopSpec.safeParse({ type: 'display', display }).data;
  const [mode, ...local] = network.split(',');
  const listed = mode === 'on' || mode === 'off' ? { mode, ...(local.length > 0 && { local }) } : undefined;
  return DesktopSpec.safeParse({
    type: 'private',
    name: display === 'private' ? undefined : display,
    network: listed ?? { mode: 'domains', domains: network.split(',') },
  }).data;
}

const placeOf = (desktop: DesktopSpec): string =>
  JSON.stringify(desktop.type === 'display' ? desktop.display : [desktop.name, desktop.network]);

interface Props {
  routine: Routine;
  chosen: DesktopSpec;
  onChoose(desktop: DesktopSpec): void;
}

/** Offers the desktop and network of the recording. A routine never sets them by itself. */
export function RecordedDesktop({ routine: { recordedWith }, chosen, onChoose }: Props) {
  const desktop = recordedWith && desktopOf(recordedWith);
  if (!desktop || placeOf(desktop) === placeOf(chosen)) return null;
  const sites = recordedWith.network?.replace(/^(on|off),?/, '').replaceAll(',', ', ');
  return (
    <div className="row hint">
      <p className="prose">
        Recorded on: {desktopWords(desktop)}
        {sites && ` (${sites})`}.
      </p>
      <button type="button" className="button small" onClick={() => onChoose(desktop)}>
        Use that
      </button>
    </div>
  );
}
