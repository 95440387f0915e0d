import { readFile, stat } from 'node:fs/promises';
import type { PictureRef } from '../../shared/pictures.ts';
import { Failure, messageOf, parseOrFail } from '../../shared/problem.ts';
import { checkRoutine } from '../../shared/routines/checking.ts';
import {
  ROUTINE_FORMAT,
  ROUTINE_VERSION,
  type Routine,
  RoutineFile,
  type RoutineStep,
} from '../../shared/routines/routines.ts';
import { hashOf } from '../store/blob-files.ts';

const MOST_BYTES = 64 * 2 ** 20;
const EXPORT_AGAIN = 'Choose a file that Deskhand exported.';

/** The small pictures that targets are found by, and with `screens` those that are only shown. */
export function picturesOf(steps: readonly RoutineStep[], screens: boolean): PictureRef[] {
  return steps.flatMap((step) => {
    const anchors = ['target' in step ? step.target : undefined, 'to' in step ? step.to : undefined];
    const own = anchors.flatMap((anchor) => anchor?.appearance?.picture ?? []);
    return screens && step.screen ? [...own, step.screen.picture] : own;
  });
}

export async function readRoutineFile(path: string): Promise<RoutineFile> {
  const cannotRead = (error: unknown): never => {
    throw new Failure(`${path} could not be read (${messageOf(error).split(',')[0]}).`, 'Check the path.');
  };
  const info = await stat(path).catch(cannotRead);
  if (!info.isFile()) throw new Failure(`${path} is not a file.`, EXPORT_AGAIN);
  if (info.size > MOST_BYTES) throw new Failure(`${path} is larger than a routine’s 64 MB.`, EXPORT_AGAIN);
  const bytes = await readFile(path).catch(cannotRead);
  const { decodeText } = await import('../util/text.ts');
  let json: { format?: unknown; version?: unknown } | null;
  try {
    json = JSON.parse(decodeText(bytes));
  } catch (error) {
    const why = error instanceof SyntaxError ? `is not JSON (${error.message})` : 'is not UTF-8 text';
    throw new Failure(`${path} ${why}.`, 'Correct it and save it as UTF-8, or export the routine again.');
  }
  if (json?.format !== ROUTINE_FORMAT) throw new Failure(`${path} is not a routine.`, EXPORT_AGAIN);
  if (typeof json.version === 'number' && json.version > ROUTINE_VERSION) {
    throw new Failure(
      `${path} is a routine of version ${json.version}, which is too new.`,
      'Update Deskhand.',
    );
  }
  const file = parseOrFail(RoutineFile, json, path);
  checkRoutine(file);
  for (const { hash } of picturesOf(file.steps, true)) {
    if (hashOf(Buffer.from(file.pictures[hash] ?? '', 'base64')) === hash) continue;
    throw new Failure(`A picture in ${path} is missing or damaged.`, 'Export the routine again.');
  }
  return file;
}

export function routineFileText(routine: Routine, pictures: Record<string, string>): string {
  const file: RoutineFile = { format: ROUTINE_FORMAT, version: ROUTINE_VERSION, ...routine, pictures };
  return `${JSON.stringify(file, null, 2)}\n`;
}
