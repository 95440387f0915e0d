import { Failure } from '../../shared/problem.ts';
import { counted, shorten } from '../../shared/text.ts';
import type { FileInfo } from './files.ts';

/** By error code: the system's own words for it, then the cause and the fix. */
const FAULTS: Record<string, [system: string, cause: string, fix: string]> = {
  ENOENT: ['No such file', 'does not exist', 'Check the path.'],
  EEXIST: ['File exists', 'already exists', 'Choose another name.'],
  EACCES: [
    'Permission denied',
    'is protected: permission was denied',
    'Check the permissions of it and its folder.',
  ],
  EPERM: ['not permitted', 'is protected: permission was denied', 'Check who owns it and its folder.'],
  EROFS: ['Read-only file system', 'is on a read-only file system', 'Work on a copy in the work folder.'],
  ENOTDIR: ['Not a directory', 'has a file where a folder should be', 'Check the path.'],
  EISDIR: ['Is a directory', 'is a folder', 'Give the path of a file.'],
  ELOOP: ['Too many levels', 'is a link that leads round in a circle', 'Check where the link points.'],
  ENOSPC: ['No space left', 'could not be written because the disk is full', 'Free some space.'],
  EDQUOT: ['quota exceeded', 'could not be written because the disk quota is used up', 'Free some space.'],
  ENAMETOOLONG: ['name too long', 'is too long a name', 'Use a shorter one.'],
  EBUSY: ['resource busy', 'is mounted or in use', 'Try again when it is free.'],
  ETXTBSY: ['Text file busy', 'is a program that is running', 'End it first.'],
  EFBIG: ['File too large', 'would be larger than the system allows', 'Write less.'],
};

export function fileFault(path: string, code: string): Failure {
  const [, cause = `could not be used (${code})`, fix = 'Check the path and try again.'] = FAULTS[code] ?? [];
  return new Failure(`${path} ${cause}.`, fix);
}

/**
 * The code for what a program printed, or else its own words. Only the end of a line counts, since the path comes
 * first and may say anything. A command prefix may add lines of its own.
 */
export function codeIn(complaint: string): string {
  const endings = complaint.split('\n').map((line) => line.split(': ').at(-1) ?? '');
  const codes = endings.map(
    (words) => Object.entries(FAULTS).find(([, [system]]) => words.includes(system))?.[0],
  );
  return codes.findLast(Boolean) ?? (shorten(complaint, 200) || 'no reason given');
}

export function notRegular(path: string, type: FileInfo['type']): Failure {
  if (type === 'folder') return fileFault(path, 'EISDIR');
  const kind = type === 'pipe' ? 'named pipe (FIFO)' : type;
  return new Failure(`${path} is a ${kind}, not a regular file.`, 'Use the shell for it.');
}

export function halfWritten(path: string, copy: string): Failure {
  return new Failure(
    `${path} could be neither written nor put back as it was. Its old content is safe in ${copy}.`,
    'Check the disk, and copy that over it.',
  );
}

export function tooLarge(path: string, limit: number): Failure {
  const size = limit % 2 ** 20 === 0 ? `${limit / 2 ** 20} MB` : counted(limit, 'byte');
  return new Failure(
    `${path} is larger than the limit of ${size}.`,
    'Use the shell (head, grep, sed) for it.',
  );
}
