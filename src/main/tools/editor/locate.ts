import { posix } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import type { Files } from '../../files/files.ts';
import { lookOf, spelled, unspelled } from '../../files/names.ts';

/** The path with each name as its folder has it, where that only reads like the one given. Links stay. */
export async function locate(files: Files, path: string, signal: AbortSignal): Promise<string> {
  const folder = posix.dirname(path);
  // A fault here comes again from what is then done with the path.
  if (folder === path || (await files.stat(path, signal).catch(() => true))) return path;
  const parent = await locate(files, folder, signal);
  const given = posix.basename(path);
  const meant = unspelled(given);
  const names = (await files.list(parent, {}, signal).catch(() => [])).map((entry) => entry.path);
  signal.throwIfAborted();
  const exact = [given, meant].find((name) => names.includes(name));
  const look = lookOf(meant);
  const [name = given, other] = exact ? [exact] : names.filter((each) => lookOf(each) === look);
  if (other === undefined) return `${parent.replace(/\/$/, '')}/${name}`;
  throw new Failure(
    `Several names in ${spelled(parent)} read as “${given}”.`,
    'View that folder, and copy the one that you mean as it is spelled there.',
  );
}
