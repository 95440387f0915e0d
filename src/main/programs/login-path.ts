import { randomUUID } from 'node:crypto';
import { userInfo } from 'node:os';
import { delimiter, isAbsolute } from 'node:path';
import type { Programs } from './programs.ts';

const PATIENCE_MS = 5000;

/** Interactive too, since nvm, pyenv and conda add themselves in files that only such a shell reads. */
async function askLoginShell(programs: Programs): Promise<string> {
  const mark = randomUUID();
  // Any shell can run this, and the marks set it off from what the person's files print.
  const command = `echo ${mark}; /usr/bin/env printenv PATH; echo ${mark}`;
  const name = process.env.SHELL || userInfo().shell || '/bin/sh';
  const shell = await programs.spawn([name, '-l', '-i', '-c', command], { env: { HISTFILE: '/dev/null' } });
  shell.stdin.end();
  shell.stderr.resume();
  const { promise, resolve } = Promise.withResolvers<string>();
  let said = '';
  // An agent that the files start may hold the output open.
  shell.stdout.setEncoding('utf8').on('data', (text: string) => {
    said = (said + text).slice(-100_000);
    const path = new RegExp(`${mark}\n(.*)\n${mark}`).exec(said)?.[1];
    if (path !== undefined) resolve(path);
  });
  shell.stdout.on('end', () => resolve(''));
  const impatience = setTimeout(() => {
    shell.kill();
    resolve('');
  }, PATIENCE_MS);
  return promise.finally(() => clearTimeout(impatience));
}

/**
 * The PATH of the person's login shell, which a program started from the menu does not inherit. Folders that only
 * Deskhand's own PATH has come first, as those of a venv that it was started in should.
 */
export async function loginPath(programs: Programs): Promise<string> {
  const login = (await askLoginShell(programs).catch(() => '')).split(delimiter).filter(isAbsolute);
  const own = (process.env.PATH ?? '').split(delimiter).filter((folder) => !login.includes(folder));
  return [...new Set([...own, ...login])].filter(Boolean).join(delimiter);
}
