import { createWriteStream } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Failure } from '../../../shared/problem.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import type { Wish } from '../../sandbox/installed/plan.ts';
import { mkdir, mkdtemp, rm } from '../../util/disk.ts';

const MOST_BYTES = 2 * 10 ** 9;
const [ABSENT, TOO_LARGE] = [3, 4];
const READ = `file=$(realpath -e -- "$1") && [ -f "$file" ] && [ -r "$file" ] || exit ${ABSENT}
case $file in "$2"/*) ;; *) exit ${ABSENT} ;; esac
[ "$(stat -c %s -- "$file")" -le ${MOST_BYTES} ] || exit ${TOO_LARGE}
exec head -c ${MOST_BYTES} -- "$file"`;

export const isPackageFile = (name: string): boolean => /\.(deb|appimage)$/i.test(name);

/** Copies of files in the work folder, out of the desktop's reach, so that what is installed is what the card showed. */
export class FileCopies {
  readonly #desktop: Desktop;
  readonly #parent: string;
  readonly #folders: string[] = [];

  constructor(desktop: Desktop, shelf: string) {
    this.#desktop = desktop;
    this.#parent = join(shelf, 'offered');
  }

  /** It is read inside the sandbox, which has the staged files and hides the blocked ones. */
  async take(path: string, signal: AbortSignal): Promise<Wish> {
    const { programs, reach } = this.#desktop;
    await mkdir(this.#parent, { recursive: true });
    const folder = await mkdtemp(`${this.#parent}/`);
    this.#folders.push(folder);
    const [copy, file] = [join(folder, 'package'), basename(path)];
    const reading = await programs?.spawn([
      'sh',
      '-c',
      READ,
      'sh',
      resolve(reach.workFolder, path),
      reach.workFolder,
    ]);
    if (!reading) throw new Failure('This desktop has no files to install.');
    const saving = pipeline(reading.stdout, createWriteStream(copy, { mode: 0o700 }), { signal });
    const [status] = await Promise.all([reading.exited, text(reading.stderr), saving]).catch(
      (error: unknown) => {
        reading.kill();
        throw error;
      },
    );
    if (status === TOO_LARGE) throw new Failure(`${file} is larger than 2 GB.`, 'Use a smaller build.');
    if (status !== 0)
      throw new Failure(
        `The work folder has no file ${path} that can be read.`,
        'Put it there, and give its path.',
      );
    return { copy, file };
  }

  async discard(): Promise<void> {
    for (const folder of this.#folders.splice(0)) await rm(folder, { recursive: true, force: true });
  }
}
