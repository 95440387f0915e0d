import { posix } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import { runScript } from '../../programs/run-script.ts';
import type { SkillFile, Snapshot } from './snapshot.ts';

const TIDY_MS = 2000;

/**
 * Copies of skills where the desktop's programs can run them, since a sandbox or another machine cannot see the
 * data folder. Each use gets a new private folder, so nothing that was done to one copy is in the next.
 */
export function openCopies({ programs, files }: Desktop) {
  const made: string[] = [];
  return {
    /** Gives the copy's folder, or undefined for a desktop that runs no programs. */
    async place(skill: Snapshot, signal: AbortSignal): Promise<string | undefined> {
      if (!programs || !files) return undefined;
      const run = async (script: string, args: string[] = []): Promise<string> => {
        const { status, stdout, stderr } = await runScript(programs, script, args, { signal });
        if (status === 0) return stdout.toString().trim();
        throw new Failure(
          `The skill’s files could not be copied to the desktop: ${stderr.trim()}`,
          'Try again.',
        );
      };
      const folder = await run('mktemp -d /tmp/skill.XXXXXX');
      made.push(folder);
      const scripts: string[] = [];
      for (const file of skill.files) {
        signal.throwIfAborted();
        const path = posix.join(folder, file.path);
        const script = asScript(file);
        await files.write(path, script ?? file.bytes);
        if (script || file.executable) scripts.push(path);
      }
      if (scripts.length > 0) await run('chmod u+x "$@"', scripts);
      return folder;
    },

    async remove(): Promise<void> {
      if (!programs || made.length === 0) return;
      const signal = AbortSignal.timeout(TIDY_MS);
      // A desktop that has gone took its temporary files with it.
      await runScript(programs, 'rm -rf "$@"', made.splice(0), { signal }).catch(() => {});
    },
  };
}

/** Windows adds marks and line ends that a shell trips on, and archives lose the executable bit. */
function asScript(file: SkillFile): Uint8Array | undefined {
  const raw = Buffer.from(file.bytes)
    .toString('latin1')
    .replace(/^\xef\xbb\xbf/, '');
  if (raw.includes('\0') || !(raw.startsWith('#!') || file.path.endsWith('.sh'))) return undefined;
  return Buffer.from(raw.replaceAll('\r\n', '\n'), 'latin1');
}
