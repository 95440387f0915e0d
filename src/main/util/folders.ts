import { resolve } from 'node:path';
import { existsSync, realpathSync, rm } from './disk.ts';
import { childEnvironment } from './environment.ts';
import { runProgram } from './run-program.ts';

/** With links resolved, if it exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

/** Removes a tree, even one in which a program has made folders read-only. Links are not followed. */
export async function removeTree(path: string): Promise<void> {
  const options = { env: childEnvironment(), extendEnv: false, reject: false, timeout: 120_000 };
  // Unlike Node's, this rm is safe from a folder being swapped for a link under it.
  if (!(await runProgram('rm', ['-rf', '--', path], options)).failed) return;
  await runProgram('chmod', ['-R', 'u+rwX', '--', path], options);
  await rm(path, { recursive: true, force: true });
}
