import { basename, isAbsolute, relative } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import { type Routine, takesFiles } from '../../shared/routines/routines.ts';
import { inspectDrops } from '../files/work/originals.ts';
import { readRecord } from '../files/work/records.ts';
import type { SessionLog } from '../session/session-log.ts';
import { realPath } from '../util/folders.ts';
import { isInside, type Paths } from '../util/paths.ts';

type Values = Record<string, string>;

/** An attached file stands for the value that had its name in the recording, and the others for `files`. */
export function withAttached({ values }: Routine, given: Values, attached: string[] = []): Values {
  const all = { ...given };
  const open = values.filter(({ name }) => !Object.hasOwn(given, name));
  const spare = new Set(attached.filter((path) => !Object.values(given).includes(path)));
  for (const { name, kind, example } of open) {
    const path = kind === 'file' && [...spare].find((each) => basename(each) === example);
    if (path && spare.delete(path)) all[name] = path;
  }
  const many = open.find(({ kind }) => kind === 'files');
  return many && spare.size > 0 ? { ...all, [many.name]: [...spare].join('\n') } : all;
}

/** All the files that a run is to be given. It refuses one that cannot be. */
export async function attachFiles(
  paths: Paths,
  routine: Routine,
  values: Values,
  attached?: string[],
): Promise<string[] | undefined> {
  const own = routine.values.filter(takesFiles).flatMap(({ name, kind }) => {
    const given = values[name] ?? '';
    const files = kind === 'files' ? given.split('\n') : [given];
    if (files.every((file) => isAbsolute(file))) return files;
    throw new Failure(`The value “${name}” must be the whole path of a file.`, 'Choose the file.');
  });
  if (own.length === 0) return attached;
  await inspectDrops(paths, own);
  return [...new Set([...(attached ?? []), ...own])];
}

/** What a session's attached file is called in its work folder. A copy gets another name if its own is taken. */
export function nameInFolder(dataFolder: string, session: string, path: string): string {
  const record = readRecord(dataFolder, session);
  const source = realPath(path);
  if (record && isInside(source, record.folder)) return relative(record.folder, source) || '.';
  const copy = record?.originals.findLast(
    ({ original, path: inner }) =>
      isInside(original, source) && relative(source, original) === inner.replace(/^[^/]*\/?/, ''),
  );
  return copy?.path.replace(/\/.*/s, '') ?? basename(path);
}

/** The values, with each file's name in the work folder in place of its path. Before a session, that is a guess. */
export function fileNames(routine: Routine, values: Values, log?: SessionLog): Values {
  const names = routine.values.flatMap(({ name, kind }) => {
    const path = values[name] ?? '';
    return kind === 'file'
      ? [[name, log ? nameInFolder(log.store.folder, log.session, path) : basename(path)]]
      : [];
  });
  return { ...values, ...Object.fromEntries(names) };
}
