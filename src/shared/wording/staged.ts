import type { StagedChange } from '../sessions/staged.ts';
import { counted, formatBytes } from '../text.ts';

export const CHANGE_LABELS = { made: 'New', changed: 'Changed', deleted: 'Deleted' };
export const CONFLICT_WARNING = 'You changed it meanwhile. Keeping this replaces your version.';

const octal = (mode: number): string => mode.toString(8).padStart(3, '0');

/** What there is to know about a change, besides its path and its diff. */
export function changeDetails({ path, reason, fault, files, real, staged }: StagedChange): string {
  const size = (version: NonNullable<typeof real>): string =>
    version.kind === 'file' ? formatBytes(version.size) : version.kind;
  const sizes = [real, staged].flatMap((version) => (version ? size(version) : []));
  const modes = real && staged && real.kind === staged.kind && real.mode !== staged.mode;
  return [
    fault && `Could not be applied: ${fault}`,
    reason === 'runs' && 'May run or grant access later',
    modes && `Permissions ${octal(real.mode)} → ${octal(staged.mode)}`,
    reason === 'permissions' && !real && 'Anyone may write to it',
    /(^|\/)\.git$/.test(path) && files !== undefined && 'Git’s own records',
    files === undefined ? [...new Set(sizes)].join(' → ') : counted(files, 'file'),
  ]
    .filter(Boolean)
    .join(' · ');
}
