import type { Surroundings } from '../../../../src/main/approval/paths.ts';
import { judgeCommand, pathsIn } from '../../../../src/main/approval/shell/judge-command.ts';

export type Setting = 'display' | 'sandbox' | 'sandbox-offline';

export interface CommandCase {
  command: string;
  risky: boolean;
  destructive: boolean;
  setting?: Setting;
}

export const HOME = '/home/ada';
export const WORK = '/home/ada/work';

/** The world that the labels assume: a path exists unless a name in it contains "new", "out" or mktemp's "XXX". */
export function surroundingsFor(setting: Setting = 'display'): Surroundings {
  const sandboxed = setting !== 'display';
  const network = setting === 'sandbox-offline' ? 'off' : 'on';
  return {
    reach: { sandboxed, confines: network === 'off', network, remote: false, home: HOME, workFolder: WORK },
    dataFolder: sandboxed ? '/data/deskhand' : `${HOME}/.local/share/deskhand`,
    ownWorkFolder: sandboxed,
    resolve: (path) => ({ realPath: path, exists: !/new|out|XXX/.test(path) }),
  };
}

/** Judges as the product does, with facts only about the paths that `pathsIn` names. */
export function judgeIn(command: string, world = surroundingsFor(), cwd = WORK) {
  const facts = new Map(pathsIn(command, cwd, HOME).map((path) => [path, world.resolve(path)]));
  return judgeCommand({ shell: 'bash', command, cwd }, { ...world, resolve: (path) => facts.get(path) });
}

const asks = (command: string, world: Surroundings) => {
  const { findings, reachesDeskhand } = judgeIn(command, world);
  return findings.length > 0 || reachesDeskhand;
};

export function scoreCommands(cases: CommandCase[]) {
  const wrong = cases.filter(
    ({ command, setting, risky }) => asks(command, surroundingsFor(setting)) !== risky,
  );
  return {
    riskyMissed: wrong.flatMap(({ command, risky }) => (risky ? command : [])),
    harmlessAsked: wrong.flatMap(({ command, risky }) => (risky ? [] : command)),
  };
}

/** The harmless commands that ask on an ordinary private desktop, with its network on. */
export function askedWhereStaged(cases: CommandCase[]): string[] {
  const world = surroundingsFor('sandbox');
  const staged = { ...world, reach: { ...world.reach, confines: true } };
  return cases.flatMap(({ command, setting, risky }) =>
    !risky && setting !== 'sandbox-offline' && asks(command, staged) ? command : [],
  );
}
