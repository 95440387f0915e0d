import type { Description } from '../../shared/actions.ts';
import type { Effect } from '../../shared/effects.ts';
import type { SecretInfo } from '../../shared/secrets.ts';
import type { TaskOptions } from '../../shared/tasks.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { commandsOf } from './assess.ts';
import { advanceHistory, EMPTY_HISTORY } from './desktop/judge-input.ts';
import { judge, type Verdict } from './judge.ts';
import type { PathFacts } from './paths.ts';
import type { RuleBook } from './rule-book.ts';
import { type Offer, pathsOf } from './rule-matching.ts';

export interface GatekeeperParts {
  session: string;
  desktop: Desktop;
  rules: RuleBook;
  secrets: readonly SecretInfo[];
  dataFolder: string;
  options(): TaskOptions;
}

/** Paths past this many count as unknown, which asks wherever it matters. */
const MAX_PATHS = 64;
/** After one of these, a name that the task made may hold a file of the person's. */
const MOVES_FILES = /\b(mv|ln|rename|rsync|git|install|cp)\b/;

/** Gathers what the judge needs to know during one session, and asks it. */
export class Gatekeeper {
  readonly #parts: GatekeeperParts;
  readonly #madeByTask = new Set<string>();
  #history = EMPTY_HISTORY;
  /** Of the paths that the last action named, those that did not exist. */
  #absent: string[] = [];

  constructor(parts: GatekeeperParts) {
    this.#parts = parts;
  }

  async judge(description: Description, signal: AbortSignal): Promise<Verdict> {
    const { session, desktop, secrets, dataFolder, options } = this.#parts;
    const [paths, rules] = await Promise.all([
      this.#lookUp(description.effect, signal),
      this.#parts.rules.list(),
    ]);
    const surroundings = {
      reach: desktop.reach,
      dataFolder,
      ownWorkFolder: options().workFolder === undefined,
      resolve: (path: string) => paths.get(path),
    };
    return judge(
      description,
      { surroundings, history: this.#history, secrets, sharedDisplay: desktop.spec.type === 'display' },
      { approval: options().approval, rules: rules.filter((rule) => (rule.session ?? session) === session) },
    );
  }

  /** Call it for each action that ran, even in part, straight after judging and running it. */
  async ran(effect: Effect): Promise<void> {
    const commands = commandsOf(effect, this.#history);
    this.#history = advanceHistory(this.#history, effect);
    if (commands.some(({ command }) => MOVES_FILES.test(command))) this.#madeByTask.clear();
    else if (effect.type === 'command' || effect.type === 'file') {
      const found = await Promise.all(
        this.#absent.map((path) => this.#parts.desktop.files?.stat(path).catch(() => null)),
      );
      for (const [index, path] of this.#absent.entries()) {
        if (found[index]?.type === 'file') this.#madeByTask.add(path);
      }
    }
  }

  remember({ match, risks }: Offer, scope: 'task' | 'always'): Promise<void> {
    const session = scope === 'task' ? this.#parts.session : undefined;
    return this.#parts.rules.add({ decision: 'allow', match, risks, session });
  }

  async #lookUp(effect: Effect, signal: AbortSignal): Promise<Map<string, PathFacts>> {
    const { files, reach } = this.#parts.desktop;
    const facts = new Map<string, PathFacts>();
    const paths = [...new Set(pathsOf(effect, commandsOf(effect, this.#history), reach.home))].slice(
      0,
      MAX_PATHS,
    );
    const lookUp = async (path: string): Promise<void> => {
      if (!files) return;
      const [realPath, info] = await Promise.all([files.resolve(path, signal), files.stat(path, signal)]);
      const madeByTask = this.#madeByTask.has(realPath);
      facts.set(path, { realPath, exists: info !== null, isFolder: info?.type === 'folder', madeByTask });
    };
    await Promise.allSettled(paths.map(lookUp));
    signal.throwIfAborted();
    this.#absent = [...facts.values()].filter(({ exists }) => !exists).map(({ realPath }) => realPath);
    return facts;
  }
}
