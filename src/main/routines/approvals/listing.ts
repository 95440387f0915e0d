import type { ListedApproval } from '../../../shared/routines/approvals.ts';
import type { SavedRoutine } from '../../../shared/routines/routines.ts';
import { counted, shorten } from '../../../shared/text.ts';
import { desktopLabel } from '../../../shared/wording/labels.ts';
import { inWords } from './allowances.ts';
import { routineHash } from './binding.ts';
import type { Place, RoutineApproval } from './stored.ts';

export const placeWords = ({ desktop, workFolder }: Place): string =>
  desktopLabel(desktop) + (workFolder ? `, in ${workFolder}` : '');

function termsOf(approval: RoutineApproval, { values }: SavedRoutine): string[] {
  if (approval.type === 'batch') return [`For ${counted(approval.rows, 'row')} of ${approval.name}`];
  const varying = values.filter((value) => !approval.fixed.some(({ name }) => name === value.name));
  return [
    'From now on',
    ...approval.fixed.map(({ name, text }) => `${name}: “${shorten(text, 80)}”`),
    ...(varying.length > 0 ? [`may vary: ${varying.map(({ name }) => name).join(', ')}`] : []),
  ];
}

/** An approval of another version of the routine covers nothing, so it is not shown. */
export function listed(approval: RoutineApproval, routine: SavedRoutine): ListedApproval[] {
  if (approval.hash !== routineHash(routine) || approval.allows.length === 0) return [];
  const terms = [...termsOf(approval, routine), placeWords(approval.place)].join(' · ');
  return [
    { id: approval.id, routine: routine.id, name: routine.name, terms, ...inWords(routine, approval.allows) },
  ];
}
