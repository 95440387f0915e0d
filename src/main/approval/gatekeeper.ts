import type { Description } from '../../shared/actions/actions.ts';
import type { Effect, Target } from '../../shared/actions/effects.ts';
import type { SecretInfo } from '../../shared/secrets.ts';
import type { SessionEvent } from '../../shared/sessions/events.ts';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { commandsOf } from './assess.ts';
import { outsideDesktop } from './connector-calls.ts';
import { type ApprovedAct, confirms } from './desktop/confirmation.ts';
import { advanceHistory, EMPTY_HISTORY, type InputHistory } from './desktop/judge-input.ts';
import { UNKNOWN_LINE } from './desktop/lines.ts';
import { stillSigningIn } from './desktop/sign-in.ts';
import { type Asking, judge, type Verdict } from './judge.ts';
import type { PathFacts } from './paths.ts';
import { sitesIn } from './review/addresses.ts';
import type { RequestSource } from './review/requests.ts';
import type { RuleBook } from './rule-book.ts';
import { pathsOf } from './rule-matching.ts';
import { blockedPaths, ruledPlaces } from './ruled-places.ts';
import { type Needs, needsOf } from './shell/needs.ts';
import { unnamedFiles } from './unnamed-files.ts';

export interface GatekeeperParts {
  session: string;
  desktop: Desktop;
  rules: RuleBook;
  secrets: readonly SecretInfo[];
  dataFolder: string;
  options(): TaskOptions;
  /** All that the person has said in the session. */
  personsWords(): readonly string[];
  requests?: RequestSource;
}

/** A verdict, with what was seen on the way to it that matters once the action has run. */
export interface Judgement {
  verdict: Verdict;
  effect: Effect;
  /** For a command in a sandbox. */
  needs?: Needs;
  /** It enters a command in a terminal or a launcher. */
  enters?: boolean;
}

export interface Ran {
  /** False if it may have run only in part. */
  whole: boolean;
  /** The card that the person approved for it. */
  approved?: Asking;
}

/** Paths past this many count as unknown, which asks wherever it matters. */
const MAX_PATHS = 64;

/** Gathers what the judge needs to know during one session, and asks it. */
export class Gatekeeper {
  readonly #parts: GatekeeperParts;
  #history: InputHistory;
  #approvedPassword: Target | undefined;
  #approvedAct: ApprovedAct | undefined;

  /** `past` shows what the session typed before it was resumed: a command may still wait for its Enter. */
  constructor(parts: GatekeeperParts, past: readonly SessionEvent[]) {
    this.#parts = parts;
    this.#history = { lines: historyFrom(past).lines };
    this.doubtLines();
  }

  /** Call it when a drag is cancelled. Gives whether one was under way. */
  forgetPress(): boolean {
    const { pressed, ...history } = this.#history;
    this.#history = history;
    return pressed !== undefined;
  }

  /** Once the person has had the desktop, a line or a form that was left half typed may hold anything. */
  doubtLines(): void {
    this.#approvedPassword = this.#approvedAct = undefined;
    const lines = this.#history.lines.map((each) =>
      each.line.text ? { ...each, line: UNKNOWN_LINE } : each,
    );
    this.#history = { ...this.#history, lines };
  }

  async judge(description: Description, signal: AbortSignal): Promise<Judgement> {
    const { session, desktop, secrets, dataFolder, options } = this.#parts;
    const { effect } = description;
    const [paths, rules, requestsHeld] = await Promise.all([
      this.#lookUp(description.effect, signal),
      this.#parts.rules.inForce(),
      'target' in effect && this.#parts.requests?.holds(effect.target).catch(() => false),
    ]);
    const surroundings = {
      reach: desktop.reach,
      dataFolder,
      ownWorkFolder: options().workFolder === undefined || !!desktop.reach.staged,
      ruled: await ruledPlaces(rules, this.#parts),
      resolve: (path: string) => paths.get(path),
    };
    const ownRules = rules.filter((rule) => (rule.session ?? session) === session);
    const blocked = blockedPaths(ownRules, surroundings.ruled, desktop.reach.home);
    // With “Never” and nothing blocked, what it finds would change nothing.
    const matters = options().approval.mode !== 'never' || (blocked.length > 0 && !desktop.reach.sandboxed);
    const commands = commandsOf(effect, this.#history);
    const unnamed = await unnamedFiles(matters ? commands : [], surroundings, blocked, desktop, signal);
    const verdict = judge(
      description,
      {
        surroundings:
          effect.type === 'connector'
            ? outsideDesktop(effect, surroundings, blocked)
            : { ...surroundings, ...unnamed },
        history: this.#history,
        secrets,
        sharedDisplay: desktop.spec.type === 'display',
        keptHome: desktop.spec.type === 'private' && desktop.spec.name !== undefined,
        approvedPassword: this.#approvedPassword,
        approvedAct: this.#approvedAct,
        requestsHeld,
        personsWords: this.#parts.personsWords(),
        namedSites: this.#parts.personsWords().flatMap(sitesIn),
      },
      { approval: options().approval, rules: ownRules },
    );
    const needs = effect.type === 'command' && desktop.sandbox ? needsOf(effect, surroundings) : undefined;
    return { verdict, effect, needs, enters: 'target' in effect && commands.length > 0 };
  }

  /** For findings that the reviewer has made. */
  confirms(effect: Effect, { findings }: Asking): boolean {
    return confirms(effect, findings, this.#approvedAct);
  }

  ran({ effect }: Judgement, { whole, approved }: Ran): void {
    this.#history = historyAfter(this.#history, effect, whole);
    if (effect.type !== 'none')
      this.#approvedAct = whole && approved ? { effect, findings: approved.findings } : undefined;
    const field = approved?.signIn ?? this.#approvedPassword;
    this.#approvedPassword = whole && field && stillSigningIn(effect, field) ? field : undefined;
  }

  async #lookUp(effect: Effect, signal: AbortSignal): Promise<Map<string, PathFacts>> {
    const { files, reach } = this.#parts.desktop;
    const facts = new Map<string, PathFacts>();
    const paths = [...new Set(pathsOf(effect, commandsOf(effect, this.#history), reach.home))];
    const lookUp = async (path: string): Promise<void> => {
      if (!files) return;
      const [realPath, info] = await Promise.all([files.resolve(path, signal), files.stat(path, signal)]);
      facts.set(path, { realPath, exists: info !== null, isFolder: info?.type === 'folder' });
    };
    await Promise.allSettled(paths.slice(0, MAX_PATHS).map(lookUp));
    signal.throwIfAborted();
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
