import { spawnSync } from 'node:child_process';
import { fstatSync, openSync, readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { isatty, ReadStream } from 'node:tty';

/** Whether standard input has something to give already. Only a shell can tell that without taking it. */
function hasInputWaiting(): boolean {
  if (fstatSync(0).isFile()) return true;
  return spawnSync('bash', ['-c', 'read -t 0'], { stdio: [0, 'ignore', 'ignore'] }).status === 0;
}

/** A job in the background, such as one of GNU parallel's, would be suspended as soon as it read the terminal. */
function isInForeground(): boolean {
  const [, , group, , , foreground] = readFileSync('/proc/self/stat', 'latin1')
    .replace(/.*\) /s, '')
    .split(' ');
  return group === foreground;
}

function terminal(): Readable | undefined {
  try {
    return isInForeground() ? new ReadStream(openSync('/dev/tty', 'r')) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Where a replay's answers come from. It is often run in a loop that reads rows from standard input, and those
 * are neither to be used up nor to be taken for answers. Call it before the first request is shown.
 */
export function replayAnswers(json: boolean): Readable {
  if (isatty(0) || (json && !hasInputWaiting())) return process.stdin;
  return (json ? undefined : terminal()) ?? Readable.from([]);
}
