import { readFile, stat } from 'node:fs/promises';
import type { PictureRef } from '../../shared/pictures.ts';
import { Failure, messageOf, parseOrFail } from '../../shared/problem.ts';
import {
  ROUTINE_FORMAT,
  ROUTINE_VERSION,
  Routine,
  RoutineFile,
  type RoutineStep,
  SLOT,
} from '../../shared/routines/routines.ts';
import { textsOf, valueNamesIn } from '../../shared/routines/texts.ts';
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

/** Checks what the schema cannot: that the parts of a routine fit together. */
export function checkRoutine({ name, goal, values, steps }: Routine): Routine {
  const routine = parseOrFail(Routine, { name, goal, values, steps }, 'The routine');
  const refuse = (cause: string): never => {
    throw new Failure(cause, 'Correct the routine and try again.');
  };
  const names = values.map((value) => value.name);
  if (new Set(names).size < names.length) refuse('Two values have the same name.');
  if (new Set(steps.map(({ id }) => id)).size < steps.length) refuse('Two steps have the same id.');
  const texts = [[goal], ...steps.map((step) => textsOf(step))];
  for (const [number, text] of texts.map((each) => each.join('\n')).entries()) {
    const where = number === 0 ? 'The goal' : `Step ${number}`;
    const unknown = valueNamesIn(text).find((each) => !names.includes(each));
    if (unknown) refuse(`${where} uses the value “${unknown}”, which the routine does not list.`);
    for (const [slot, kind, folder = ''] of text.matchAll(SLOT)) {
      if (kind === 'folder' && !/^(work|home|name)$/.test(folder))
        refuse(`${where} uses ${slot}, which is no folder.`);
    }
  }
  return routine;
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
