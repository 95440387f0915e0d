import type { FileChange } from '../../../shared/events.ts';
import type { Paths } from '../../util/paths.ts';

export type SnapshotState =
  { state: 'none' } | { state: 'kept'; files: number; bytes: number } | { state: 'skipped'; warning: string };
export type Replacement =
  | { replaced: true; original: string; backup?: string }
  | { replaced: false; original: string; warning: string };

export declare function prepareWorkFolder(request: {
  paths: Paths;
  session: string;
  task: string;
  chosen?: string;
  files?: string[];
}): Promise<string>;
export declare function changedFiles(
  paths: Paths,
  session: string,
): Promise<{ files: FileChange[]; more: number }>;
export declare function replaceOriginal(
  paths: Paths,
  session: string,
  path: string,
  options?: { force?: boolean },
): Promise<Replacement>;
export declare function snapshotState(paths: Paths, session: string): Promise<SnapshotState>;
export declare function restoreWorkFolder(
  paths: Paths,
  session: string,
): Promise<{ restored: number; setAside?: string }>;
export declare function resolveWorkFile(paths: Paths, session: string, path: string): Promise<string>;
/** Call when a task ends: removes a default folder that stayed empty. */
export declare function tidyWorkFolder(paths: Paths, session: string): Promise<void>;
export declare function forgetWorkFolder(paths: Paths, session: string): Promise<void>;
