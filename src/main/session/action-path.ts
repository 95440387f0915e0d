import type { Description } from '../../shared/actions/actions.ts';
import { type Authority, findingNotIn } from '../../shared/actions/verdicts.ts';
import { OnHold } from '../../shared/losses.ts';
import type { BodyOf } from '../../shared/sessions/events.ts';
import { CONFIRMS } from '../approval/desktop/confirmation.ts';
import type { Gatekeeper, Judgement } from '../approval/gatekeeper.ts';
import type { Asking } from '../approval/judge.ts';
import {
  type Action,
  type ActionResult,
  InParts,
  isComputerCall,
  type RunContext,
  type ToolCall,
} from '../tools/tool.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import { ended } from '../util/stages.ts';
import type { Connections } from './connections.ts';
import type { Consent } from './consent.ts';
import type { Controls } from './controls.ts';
import type { Matter } from './cover.ts';
import type { HeldInput } from './held-input.ts';
import type { HeldRequests } from './held-requests.ts';
import type { Limits } from './limits.ts';
import type { Reviewer } from './reviewer.ts';
import type { SandboxRules } from './sandbox-rules.ts';
import type { Screenshots } from './screenshots.ts';
import type { SessionLog } from './session-log.ts';
import { blocked, type Finished, NotRun, resultOfFault, stale, storeResult } from './step-results.ts';

export interface StepRecord {
  call: ToolCall;
  description: Description;
  finished: Finished;
}

export interface DescribedAction {
  action: Action;
  description: Description;
}

export interface PerformOptions {
  /** The calls that follow in the same reply, for the card. */
  upcoming?: readonly ToolCall[];
  /** The call's action, if the driver has checked its target. Describing it again could find another. */
  described?: DescribedAction;
}

interface Parts {
  log: SessionLog;
  controls: Controls;
  consent: Consent;
  heldInput: HeldInput;
  limits: Limits;
  screenshots: Screenshots;
  toolbox: Toolbox;
  gatekeeper: Gatekeeper;
  reviewer: Reviewer;
  requests: HeldRequests;
  sandboxRules: SandboxRules;
  connections: Connections;
}

/** One call on its way along the path. */
interface Step {
  call: ToolCall;
  /** Set once the step is proposed. */
  number?: number;
  description?: Description;
  /** The card that the person approved. */
  approved?: Asking;
  /** Why it may run with no card of its own, although the judge would ask. */
  settled?: Authority;
  /** The text that they put in place of the model's. */
  edited?: string;
  /** Set once the intent is on disk. */
  startedAt?: number;
}

interface Cleared extends DescribedAction {
  judgement: Judgement;
  allowed: Authority;
  /** The card that a routine's approval stood in for. */
  covered?: Asking;
}

function matterOf({ call }: Step, { effect }: Description, { findings }: Asking): Matter {
  return { type: 'step', index: call.routineStep, effect, findings };
}

/**
 * The one way by which anything is done on a desktop:
 * parse, describe, judge, ask if needed, check again, record the intent, run, record the result.
 */
export class ActionPath {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Whatever becomes of the call is recorded and returned. It throws only when the session is ending. */
  perform(call: ToolCall, options: PerformOptions = {}): Promise<StepRecord> {
    return this.#performParts(call, this.#partsOf(call), options);
  }

  async #performParts(
    call: ToolCall,
    parts: Action['parts'] = [],
    options: PerformOptions = {},
  ): Promise<StepRecord> {
    // Only the last has the call's own id, so that after a crash the call is not taken for done.
    const [first = call, ...rest] = parts.map((part, index) => ({
      ...part,
      id: index < parts.length - 1 ? `${call.id}#${index}` : call.id,
    }));
    const performPart = (part: ToolCall) =>
      this.#performOne(part, { ...options, upcoming: [...rest, ...(options.upcoming ?? [])] });
    let record = await performPart(first);
    while (record.finished.outcome === 'done' && rest.length > 0) {
      const next = await performPart(rest.shift() ?? call);
      const result = [...record.finished.result, ...next.finished.result];
      record = { ...next, finished: { ...next.finished, result } };
    }
    return first === call ? record : { ...record, call };
  }

  #partsOf(call: ToolCall): Action['parts'] {
    try {
      return this.#parts.toolbox.parse(call).parts;
    } catch {
      // Bad input is recorded as a step like any other.
      return [];
    }
  }

  async #performOne(call: ToolCall, { upcoming = [], described }: PerformOptions): Promise<StepRecord> {
    const { controls, requests, screenshots } = this.#parts;
    const step: Step = { call };
    try {
      await screenshots.followed();
      await this.#parts.connections.settled();
      const waited = await requests.beforeStep();
      const cleared = await this.#clear(step, await this.#describe(call, described), upcoming, waited);
      const record = await this.#finish(step, await this.#run(step, cleared));
      if (record.finished.view?.type === 'page') screenshots.follow(record.finished.step);
      return record;
    } catch (error) {
      if (error instanceof InParts && step.number === undefined)
        return this.#performParts(call, error.parts, { upcoming });
      if (step.number === undefined) controls.signal.throwIfAborted();
      if (step.number === undefined && error instanceof OnHold) throw error;
      const record = await this.#finish(step, resultOfFault(error, controls, step.startedAt !== undefined));
      controls.signal.throwIfAborted();
      return record;
    }
  }

  /** Records a call that is not to be tried. */
  skip(call: ToolCall, text: string): Promise<StepRecord> {
    return this.#finish({ call }, { outcome: 'skipped', result: [{ type: 'text', text }] });
  }

  async #describe(call: ToolCall, described?: DescribedAction): Promise<DescribedAction> {
    const { toolbox, controls } = this.#parts;
    const own = described?.action ?? toolbox.parse(call);
    const action = toolbox.requestSource?.accompany(call, own) ?? own;
    const description = described?.description ?? (await action.describe(controls.screenSignal));
    ended('target');
    return { action, description };
  }

  /** The target and the settings can change during any wait, so it goes round until a verdict needs none. */
  async #clear(
    step: Step,
    first: DescribedAction,
    upcoming: readonly ToolCall[],
    held: boolean,
  ): Promise<Cleared> {
    const { log, controls, consent, limits, gatekeeper, reviewer, connections } = this.#parts;
    let { action, description } = first;
    let shown: Asking['findings'] = [];
    for (let waited = (await limits.beforeStep()) || held; ; waited = false) {
      controls.screenSignal.throwIfAborted();
      const judgement = await connections.amend(description.effect, (effect) =>
        gatekeeper.judge({ ...description, effect }, controls.signal),
      );
      ended('judging');
      const { verdict } = judgement;
      const findings = verdict.decision === 'ask' ? verdict.findings : [];

      if (step.description !== description) {
        await log.append(this.#propose(step, description, verdict.decision === 'block'));
        // The person wrote an edited text and approved it in one answer.
        if (step.edited !== undefined) shown = findings;
      }
      if (verdict.decision === 'block') throw blocked(verdict.authority);

      let edit: string | undefined;
      // The person may have asked to be asked while the reviewer answered.
      if (verdict.decision !== 'ask' || !verdict.reviewable) step.settled = undefined;
      const open = verdict.decision === 'ask' && !step.approved && !step.settled;
      const covered =
        open && !verdict.insists ? await consent.covers(matterOf(step, description, verdict)) : undefined;
      if (open && !covered) {
        this.#yieldToMessages();
        const settled = verdict.reviewable
          ? await reviewer.settle(description, verdict, controls.screenSignal)
          : verdict;
        if ('by' in settled) step.settled = settled;
        else if (settled.reviewable && gatekeeper.confirms(description.effect, settled))
          step.settled = CONFIRMS;
        else {
          edit = await this.#ask(step, { action, description }, settled, upcoming);
          step.approved = settled;
        }
        [shown, waited] = [findings, true];
      }
      const unseen = !covered && findingNotIn(findings, shown);
      if (unseen) throw stale(unseen.reason);

      if (!(await controls.gate()) && !waited) {
        if (!step.approved && description.kind !== 'look') this.#yieldToMessages();
        const reason = step.edited === undefined ? 'You approved it' : 'You edited and approved it';
        const allowed: Authority =
          verdict.decision === 'allow' && !step.approved
            ? verdict.authority
            : (covered ?? step.settled ?? { by: 'person', reason });
        return { action, description, judgement, allowed, covered: open && covered ? verdict : undefined };
      }

      controls.screenSignal.throwIfAborted();
      const change = await action.recheck?.(controls.screenSignal);
      if (change) throw stale(change);

      if (edit !== undefined) {
        step.edited = edit;
        step.call = { ...step.call, input: action.withText?.(edit) };
        ({ action, description } = await this.#describe(step.call));
      }
    }
  }

  /** What the person has just said may overrule the action, so it neither runs nor asks before that is read. */
  #yieldToMessages(): void {
    if (!this.#parts.controls.hasMessages) return;
    throw new NotRun('skipped', 'Not executed: the person has sent a message. Read it first.');
  }

  #propose(step: Step, description: Description, isBlocked = false): BodyOf<'step_proposed'> {
    const { id: call, name: tool, input, routineStep } = step.call;
    step.number ??= this.#parts.limits.nextStep();
    step.description = description;
    // Either would put part of a file that is out of bounds into the log, which the model can read.
    const recorded = isBlocked ? { ...description, diff: undefined, subject: undefined } : description;
    return {
      type: 'step_proposed',
      step: step.number,
      call,
      tool,
      input,
      description: recorded,
      routineStep,
    };
  }

  /** Gives the person's own text, if they edited the action. Throws if they denied it. */
  async #ask(
    step: Step,
    { action, description }: DescribedAction,
    asking: Asking,
    upcoming: readonly ToolCall[],
  ): Promise<string | undefined> {
    const { consent, controls, screenshots, toolbox } = this.#parts;
    const { reason, findings, offer, insists } = asking;
    this.#yieldToMessages();
    const { text } = await consent.ask({
      step: step.number,
      title: description.title,
      summary: description.summary,
      reason,
      findings,
      offer,
      about: insists ? undefined : [matterOf(step, description, asking)],
      picture: 'target' in description.effect ? await screenshots.take(controls.screenSignal) : undefined,
      next: upcoming.map((call) => toolbox.titleOf(call)),
      editable: action.withText !== undefined && description.text !== undefined,
    });
    return text === description.text ? undefined : text;
  }

  async #run(
    step: Step,
    { action, description, judgement, allowed, covered }: Cleared,
  ): Promise<Partial<Finished>> {
    const { log, controls, consent, gatekeeper, requests, sandboxRules } = this.#parts;
    const { number = 0, call, approved, edited } = step;
    const onScreen = isComputerCall(call) || description.kind === 'browser' || 'target' in description.effect;
    // A command can see the screen too, so it does not run on into a takeover.
    const offScreen = description.kind === 'shell' ? controls.takeoverSignal : controls.signal;
    const signal = onScreen ? controls.screenSignal : offScreen;
    const acts = description.kind !== 'look';
    if (acts) await sandboxRules.enforce();
    await sandboxRules.confineScripts();
    controls.screenSignal.throwIfAborted();
    await log.append({ type: 'step_started', step: number, allowed });
    ended('disk');
    signal.throwIfAborted();
    step.startedAt = performance.now();
    const output = log.liveText((text) => ({ type: 'output_delta', step: number, text }));
    const { reveal, redact } = log.secrets;
    let result: ActionResult | undefined;
    try {
      const { verdict } = judgement;
      const unasked = verdict.decision === 'allow' ? verdict : undefined;
      const agreed = Boolean(approved ?? unasked?.agreed) || allowed === CONFIRMS;
      const context: RunContext = {
        clearance: this.#parts.connections.clear(number, judgement, call.routineStep, approved ?? covered),
        signal,
        output: output.write,
        reveal,
        redact,
        keep: (content) => log.keep(content),
        ask: async (card) => void (await consent.ask({ ...card, step: number, title: description.title })),
      };
      const cause = {
        step: number,
        index: call.routineStep,
        description,
        agreed,
        deferred: unasked?.deferred,
      };
      result = await requests.during(cause, () => action.run(context));
    } finally {
      ended('picture');
      output.end();
      gatekeeper.ran(judgement, { whole: Boolean(result && !result.failed), approved });
      // A fault here shows at the next action.
      if (acts) await sandboxRules.confineScripts().catch(() => {});
    }
    const told =
      edited === undefined ? [] : [`The person edited this first. What was used instead:\n${edited}`];
    const news = await this.#parts.connections.takeNews();
    // The rest of the batch may count on what was not sent.
    const failed = result.failed || (news.length > 0 && description.kind === 'shell');
    return storeResult(log, { ...result, failed, content: [...told, ...result.content, ...news] });
  }

  async #finish(step: Step, result: Partial<Finished>): Promise<StepRecord> {
    const { log, toolbox, limits, heldInput } = this.#parts;
    // The rest of the batch is skipped, and the release of a button with it.
    const letGo = result.outcome === 'done' ? undefined : heldInput.cancelDrag();
    await heldInput.released;
    // A call that failed before it was described still uses up a step.
    if (step.number === undefined && result.outcome === 'failed') await limits.beforeStep();
    const title = step.description?.title ?? toolbox.titleOf(step.call);
    const description = step.description ?? { kind: 'look', title, summary: title, effect: { type: 'none' } };
    const proposal = step.description ? [] : [this.#propose(step, description)];
    const finished = log.redacted<Finished>({
      type: 'step_finished',
      step: step.number ?? 0,
      outcome: 'done',
      durationMs: step.startedAt === undefined ? 0 : Math.round(performance.now() - step.startedAt),
      ...result,
      result: [...(result.result ?? []), ...(letGo ? [{ type: 'text', text: letGo } as const] : [])],
    });
    await log.append(...proposal, finished);
    ended('disk');
    return { call: step.call, description, finished };
  }
}
