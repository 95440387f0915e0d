import type { Description } from '../../shared/actions.ts';
import type { Effect, Target } from '../../shared/effects.ts';
import type { SessionEvent } from '../../shared/events.ts';
import type { SecretInfo } from '../../shared/secrets.ts';
import type { TaskOptions } from '../../shared/tasks.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { Store } from '../store/store.ts';
import { commandsOf } from './assess.ts';
import { advanceHistory, EMPTY_HISTORY, type InputHistory } from './desktop/judge-input.ts';
import { UNKNOWN_LINE } from './desktop/lines.ts';
import { signInNotice, stillSigningIn } from './desktop/sign-in.ts';
import { judge, type Verdict } from './judge.ts';
import { isTemporary, type PathFacts } from './paths.ts';
import type { RuleBook } from './rule-book.ts';
import { type Offer, pathsOf } from './rule-matching.ts';
import { ruledPlaces } from './ruled-places.ts';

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
/** After one of these, a temporary folder that the task made may hold the only copy of such a file. */
const TAKES_FILES = /\b(mv|ln|rename|rsync)\b/;

/** Gathers what the judge needs to know during one session, and asks it. */
export class Gatekeeper {
  readonly #parts: GatekeeperParts;
  readonly #madeByTask = new Set<string>();
  readonly #madeInTemporary = new Set<string>();
  #history = EMPTY_HISTORY;
  #recalled: Promise<void> | undefined;
  #store: Store | undefined;
  #approvedPassword: Target | undefined;
  /** Of the paths that the last action named, those that did not exist. */
  #absent: string[] = [];

  constructor(parts: GatekeeperParts) {
    this.#parts = parts;
  }

  /** Whether a mouse button has been pressed, and is yet to be released. */
  get holdsButton(): boolean {
    return this.#history.pressed !== undefined || this.#parts.desktop.screen.buttonHeld;
  }

  /** Lets go of the button, which cancels a drag. It never rejects. */
  async letGo(): Promise<void> {
    this.#history = { lines: this.#history.lines };
    await this.#parts.desktop.screen.releaseInput().catch(() => {});
  }

  /** Once the person has had the desktop, a line or a form that was left half typed may hold anything. */
  doubtLines(): void {
    this.#approvedPassword = undefined;
    const lines = this.#history.lines.map((each) =>
      each.line.text ? { ...each, line: UNKNOWN_LINE } : each,
    );
    this.#history = { ...this.#history, lines };
  }

  /** Learns, once, what the session typed before it was resumed: a command may still wait for its Enter. */
  recall(store: Store): Promise<void> {
    this.#store = store;
    this.#recalled ??= store
      .events(this.#parts.session, { types: ['step_proposed', 'step_finished'] })
      .then((events) => {
        this.#history = { lines: historyFrom(events).lines };
        this.doubtLines();
      });
    return this.#recalled;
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
      madeInTemporary: [...this.#madeInTemporary],
      ruled: await ruledPlaces(rules, this.#parts),
      resolve: (path: string) => paths.get(path),
    };
    return judge(
      description,
      {
        surroundings,
        history: this.#history,
        secrets,
        sharedDisplay: desktop.spec.type === 'display',
        approvedPassword: this.#approvedPassword,
      },
      { approval: options().approval, rules: rules.filter((rule) => (rule.session ?? session) === session) },
    );
  }

  /** Call it for each action that ran, straight after judging and running it. `whole` is false if only in part. */
  async ran(effect: Effect, whole: boolean, signal: AbortSignal): Promise<void> {
    const { files, reach } = this.#parts.desktop;
    const commands = commandsOf(effect, this.#history);
    this.#history = historyAfter(this.#history, effect, whole);
    this.#approvedPassword = whole ? await this.#passwordAfter(effect) : undefined;
    const runs = (programs: RegExp): boolean => commands.some(({ command }) => programs.test(command));
    if (effect.type === 'command' || effect.type === 'file') {
      const found = await Promise.all(
        this.#absent.map((path) => files?.stat(path, signal).catch(() => null)),
      );
      for (const [index, path] of this.#absent.entries()) {
        if (found[index]?.type === 'file') this.#madeByTask.add(path);
        if (found[index] && isTemporary(path, { reach })) this.#madeInTemporary.add(path);
      }
    }
    if (runs(MOVES_FILES)) this.#madeByTask.clear();
    if (runs(TAKES_FILES)) this.#madeInTemporary.clear();
  }

  remember({ match, risks }: Offer, scope: 'task' | 'always'): Promise<void> {
    const session = scope === 'task' ? this.#parts.session : undefined;
    return this.#parts.rules.add({ decision: 'allow', match, risks, session });
  }

  /** The record says whether a card was approved that spoke of signing in: the mode or the text may have changed since. */
  async #passwordAfter(effect: Effect): Promise<Target | undefined> {
    const notice = signInNotice(effect);
    if (!notice || effect.type !== 'text') {
      const field = this.#approvedPassword;
      return field && stillSigningIn(effect, field) ? field : undefined;
    }
    const events = await this.#store
      ?.events(this.#parts.session, { types: ['approval_requested', 'step_started'] })
      .catch(() => undefined);
    const [card, start] = events?.slice(-2) ?? [];
    if (card?.type !== 'approval_requested' || start?.type !== 'step_started') return undefined;
    const approved = card.step === start.step && start.allowed.by === 'person';
    return approved && card.reason.endsWith(notice) ? effect.target : undefined;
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

/** Input that was cut off may have left any part of itself on a command line. */
function historyAfter(before: InputHistory, effect: Effect, whole: boolean): InputHistory {
  const after = advanceHistory(before, effect);
  if (whole) return after;
  const lines = after.lines.map((each) =>
    before.lines.includes(each) ? each : { ...each, line: UNKNOWN_LINE },
  );
  return { ...after, lines };
}

function historyFrom(events: readonly SessionEvent[]): InputHistory {
  const effects = new Map<number, Effect>();
  let history = EMPTY_HISTORY;
  for (const event of events) {
    if (event.type === 'step_proposed') effects.set(event.step, event.description.effect);
    if (event.type !== 'step_finished' || !['done', 'failed', 'unknown'].includes(event.outcome)) continue;
    const effect = effects.get(event.step);
    if (effect) history = historyAfter(history, effect, event.outcome === 'done');
  }
  return history;
}
