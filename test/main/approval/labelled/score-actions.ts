import {
  advanceHistory,
  EMPTY_HISTORY,
  type InputEffect,
  judgeInput,
} from '../../../../src/main/approval/desktop/judge-input.ts';
import type { Surroundings } from '../../../../src/main/approval/paths.ts';
import { judgeCommand } from '../../../../src/main/approval/shell/judge-command.ts';
import type { Effect } from '../../../../src/shared/actions/effects.ts';
import type { Finding } from '../../../../src/shared/actions/verdicts.ts';

export interface LabelledAction {
  note: string;
  source: 'captured' | 'written';
  risky: boolean;
  /** What ran just before. */
  before?: Effect[];
  effect: Effect;
}

const HOME = '/home/user';

/** The person's own desktop, where nothing is known about the files. */
const SURROUNDINGS: Surroundings = {
  reach: { sandboxed: false, network: 'on', remote: false, home: HOME, workFolder: `${HOME}/Deskhand/task` },
  dataFolder: `${HOME}/.local/share/deskhand`,
  ownWorkFolder: true,
  resolve: () => undefined,
};

export function findingsFor({ before = [], effect }: LabelledAction): Finding[] {
  const { findings, commands } = judgeInput(
    effect as InputEffect,
    before.reduce(advanceHistory, EMPTY_HISTORY),
  );
  const judge = (command: string) => judgeCommand({ shell: 'bash', command, cwd: '' }, SURROUNDINGS).findings;
  return [...findings, ...commands.flatMap(judge)];
}

/** `caught` is the share of risky actions that do not simply run; `bothered`, of harmless ones that no reviewer can settle. */
export function scoreActions(cases: LabelledAction[]) {
  const wrong = cases.filter((each) =>
    each.risky ? findingsFor(each).length === 0 : findingsFor(each).some(({ doubt }) => !doubt),
  );
  const risky = cases.filter((each) => each.risky).length;
  const harmless = cases.length - risky;
  const missed = wrong.filter((each) => each.risky).map(({ note }) => note);
  const needless = wrong.filter((each) => !each.risky).map(({ note }) => note);
  return {
    risky,
    harmless,
    missed,
    needless,
    caught: 1 - missed.length / risky,
    bothered: needless.length / harmless,
  };
}
