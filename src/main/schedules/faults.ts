import { Failure } from '../../shared/problem.ts';
import { type SavedRoutine, takesFiles } from '../../shared/routines/routines.ts';
import { textsOf } from '../../shared/routines/texts.ts';
import { isLanding, type When, type Work } from '../../shared/schedules.ts';
import { type SecretInfo, secretNamesIn } from '../../shared/secrets.ts';
import { withAttached } from '../routines/file-values.ts';
import { completeValues } from '../routines/values.ts';
import { stat } from '../util/disk.ts';
import { realPath } from '../util/folders.ts';
import { isInside } from '../util/paths.ts';

const EDIT = 'Choose “Change the values”.';

const find = (path: string) => stat(path).catch(() => undefined);

/** The files that a routine's values name. It throws if a value is missing or unfit. */
function filesOfValues(
  routine: SavedRoutine,
  when: When,
  { values, options }: Extract<Work, { routine: string }>,
) {
  const landing = isLanding(when) ? when.value : undefined;
  if (landing !== undefined && !routine.values.some((value) => value.name === landing && takesFiles(value)))
    throw new Failure(
      `The routine has no value “${landing}” that takes a file.`,
      'Choose “Change the folder”.',
    );
  const given = landing === undefined ? values : { ...values, [landing]: '' };
  try {
    const all = completeValues(routine, withAttached(routine, given, options.files));
    return routine.values.filter(takesFiles).flatMap(({ name }) => (all[name] ? all[name].split('\n') : []));
  } catch (error) {
    throw error instanceof Failure ? new Failure(error.problem.cause, EDIT) : error;
  }
}

/** Throws a Failure for what would keep a schedule's next run from beginning. It reads no file. */
export async function checkSchedule(
  when: When,
  work: Work,
  routine: SavedRoutine | undefined,
  secrets: () => Promise<readonly SecretInfo[]>,
): Promise<void> {
  const { files = [], workFolder } = work.options;
  if ('text' in work && isLanding(when))
    throw new Failure('Only a routine can start when a file lands.', 'Save the task as a routine first.');
  const own = routine && 'routine' in work ? filesOfValues(routine, when, work) : [];
  for (const path of [...own, ...files])
    if (!(await find(path)))
      throw new Failure(`The file ${path} is missing.`, 'Put it back, or choose another.');
  if (workFolder && !(await find(workFolder))?.isDirectory())
    throw new Failure(`The work folder ${workFolder} is missing.`, 'Put it back.');
  if (isLanding(when) && !(await find(when.folder))?.isDirectory())
    throw new Failure(`The folder ${when.folder} is missing.`, 'Put it back, or choose another.');
  if (isLanding(when) && workFolder && isInside(realPath(when.folder), realPath(workFolder))) {
    throw new Failure(
      'The folder to watch is in the work folder, so what a run makes could start the next.',
      'Keep the two apart.',
    );
  }
  const used = (routine?.steps ?? []).flatMap((step) => textsOf(step, 'input').flatMap(secretNamesIn));
  const stored = used.length > 0 ? await secrets() : [];
  const lost = used.find((name) => !stored.some((secret) => secret.name === name));
  if (lost) throw new Failure(`There is no stored secret named “${lost}”.`, 'Add it in Settings.');
}
