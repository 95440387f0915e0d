import { relative } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import type { ToolPlace } from '../../../shared/tasks/desktops.ts';
import { type TaskOptions, toolPlaceFor } from '../../../shared/tasks/tasks.ts';
import { existsSync } from '../../util/disk.ts';
import { realPath } from '../../util/folders.ts';
import { isInside } from '../../util/paths.ts';
import { readRecord } from './records.ts';

const MOST_NAMED = 30;

export function assertTakesFiles(
  options: Pick<TaskOptions, 'desktop' | 'toolPlace'>,
  toolPlaces: Record<string, ToolPlace>,
): void {
  const { desktop } = options;
  if (desktop.type === 'private' || toolPlaceFor(options, toolPlaces).type !== 'prefix') return;
  throw new Failure(
    `Files cannot be given to a task on display ${desktop.display}, because its commands run on another machine.`,
    'Copy them to ~/Deskhand there, as with scp or docker cp, and leave them out here.',
  );
}

/** Tells the model which files the person gave the task, by the names that they have in the work folder. */
export function givenFilesBriefing(dataFolder: string, session: string, files: string[] = []): string {
  const record = readRecord(dataFolder, session);
  if (!record) return '';
  const copies = record.originals.map(({ path }) => path.replace(/\/.*/s, '/'));
  // What lay in the work folder already was not copied.
  const inPlace = files
    .map(realPath)
    .filter((path) => path !== record.folder && isInside(path, record.folder) && existsSync(path))
    .map((path) => relative(record.folder, path));
  const names = [...new Set([...copies, ...inPlace])].map((name) => JSON.stringify(name));
  if (names.length === 0) return '';
  const more = names.length > MOST_NAMED ? `, and ${names.length - MOST_NAMED} more` : '';
  return `The person gave the task these files, in the work folder: ${names.slice(0, MOST_NAMED).join(', ')}${more}.`;
}
