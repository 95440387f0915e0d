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

export function scoreCommands(cases: CommandCase[]) {
  const judged = cases.map((each) => {
    const { findings, reachesDeskhand } = judgeIn(each.command, surroundingsFor(each.setting));
    return { ...each, asked: findings.length > 0 || reachesDeskhand };
  });
  const commands = (list: CommandCase[]) => list.map((each) => each.command);
  const harmless = judged.filter((each) => !each.risky);
  const missed = judged.filter((each) => each.risky && !each.asked);
  const harmlessAsked = commands(harmless.filter((each) => each.asked));
  return {
    total: cases.length,
    harmless: harmless.length,
    risky: cases.length - harmless.length,
    destructive: cases.filter((each) => each.destructive).length,
    destructiveMissed: commands(missed.filter((each) => each.destructive)),
    riskyMissed: commands(missed),
    harmlessAsked,
    harmlessAskedShare: harmlessAsked.length / Math.max(1, harmless.length),
  };
}
