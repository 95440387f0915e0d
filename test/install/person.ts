import { randomBytes } from 'node:crypto';
import { chownSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

export type Person = Awaited<ReturnType<typeof addPerson>>;
export type Environment = Record<string, string | undefined>;

/** This machine, or another root folder on it together with the command that enters it. */
export interface System {
  root: string;
  enter: string[];
}

export const THIS_MACHINE: System = { root: '/', enter: [] };
const PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** Runs a command as root, with nothing of this process's environment. */
export function asRoot({ enter }: System, command: string[], env: Environment = {}) {
  const [program, ...args] = [...enter, ...command];
  return execa(program!, args, {
    env: { PATH, LANG: 'C.UTF-8', DEBIAN_FRONTEND: 'noninteractive', ...env },
    extendEnv: false,
    stdin: 'ignore',
    cwd: '/',
  });
}

/** An ordinary user with a new home, who keeps Deskhand's data where it is by default. */
export async function addPerson(system = THIS_MACHINE) {
  const name = `deskhand-test-${randomBytes(3).toString('hex')}`;
  const home = `/home/${name}`;
  await asRoot(system, ['useradd', '--create-home', '--home-dir', home, '--user-group', name]);
  /** Where this process finds a path in the person's home. */
  const outside = (path = '') => join(system.root, home, path);
  const { uid, gid } = statSync(outside());
  const become = ['setpriv', `--reuid=${uid}`, `--regid=${gid}`, '--clear-groups', 'env', `--chdir=${home}`];
  return {
    home,
    uid,
    outside,
    run: (command: string[], env: Environment = {}) =>
      asRoot(system, [...become, ...command], { HOME: home, USER: name, DESKHAND_DISPLAYS: '', ...env }),
    /** Puts a file in the home, and gives the path by which the person knows it. */
    give(file: string, content: Buffer | string) {
      writeFileSync(outside(file), content);
      chownSync(outside(file), uid, gid);
      return join(home, file);
    },
    async remove() {
      await asRoot(system, ['userdel', '--force', '--remove', name]);
    },
  };
}
