import { constants } from 'node:fs';
import type { FileInfo } from './files.ts';

const TYPES: Record<number, FileInfo['type']> = {
  [constants.S_IFREG]: 'file',
  [constants.S_IFDIR]: 'folder',
  [constants.S_IFIFO]: 'pipe',
  [constants.S_IFSOCK]: 'socket',
};

export function fileInfo({ mode, size }: { mode: number; size: number }): FileInfo {
  return { type: TYPES[mode & constants.S_IFMT] ?? 'device', size, mode: mode & 0o7777 };
}
