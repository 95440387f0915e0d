import { relative } from 'node:path';
import { existsSync } from '../../util/disk.ts';
import { isWithin, realPath } from './places.ts';
import { readRecord } from './records.ts';

const MOST_NAMED = 30;

/** Tells the model which files the person gave the task, by the names that they have in the work folder. */
export function givenFilesBriefing(dataFolder: string, session: string, files: string[] = []): string {
  const record = readRecord(dataFolder, session);
  if (!record) return '';
  const copies = record.originals.map(({ path }) => path.replace(/\/.*/s, '/'));
  // What lay in the work folder already was not copied.
  const inPlace = files
    .map(realPath)
    .filter((path) => path !== record.folder && isWithin(record.folder, path) && existsSync(path))
    .map((path) => relative(record.folder, path));
  const names = [...new Set([...copies, ...inPlace])].map((name) => JSON.stringify(name));
  if (names.length === 0) return '';
  const more = names.length > MOST_NAMED ? `, and ${names.length - MOST_NAMED} more` : '';
  return `The person gave the task these files, in the work folder: ${names.slice(0, MOST_NAMED).join(', ')}${more}.`;
}
