import type { Description } from '../../shared/actions.ts';
import type { BodyOf } from '../../shared/events.ts';
import type { PictureRef } from '../../shared/pictures.ts';
import { describeMatch } from '../../shared/rules.ts';
import type { Authority, Finding } from '../../shared/verdicts.ts';
import type { Gatekeeper } from '../approval/gatekeeper.ts';
import type { Verdict } from '../approval/judge.ts';
import type { Action, ActionResult, ToolCall } from '../tools/tool.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import { isComputerCall } from './blocks.ts';
import type { Controls } from './controls.ts';
import type { Limits } from './limits.ts';
import type { SessionLog } from './session-log.ts';
import { blocked, type Finished, NotRun, resultOfFault, stale, storeResult } from './step-results.ts';

export interface StepRecord {
  call: ToolCall;
  description: Description;
  finished: Finished;
}

export interface ActionPathParts {
  log: SessionLog;
  controls: Controls;
  limits: Limits;
  toolbox: Pick<Toolbox, 'parse' | 'titleOf'>;
  gatekeeper: Gatekeeper;
  /** Takes and stores a screenshot. */
  look(signal: AbortSignal): Promise<PictureRef>;
}

/** One call on its way along the path. */
interface Passage {
  call: ToolCall;
  /** Given once the limits let the step begin. */
  step?: number;
  description?: Description;
  /** The text that the person put in place of the model's. */
  edited?: string;
  /** Set once the intent is on disk. */
  startedAt?: number;
}

const LET_GO = 'The mouse button that was held down has been let go, which cancelled the drag.';

/**
 * The one way by which anything is done on a desktop:
 * parse, describe, judge, ask if needed, check again, record the intent, run, record the result.
 */
export class ActionPath {
  readonly #parts: ActionPathParts;

  constructor(parts: ActionPathParts) {
    this.#parts = parts;
    const { controls, gatekeeper } = parts;
    controls.onDisturbance(() => {
      gatekeeper.doubtLines();
      if (!gatekeeper.holdsButton) return undefined;
      void gatekeeper.letGo();
      return LET_GO;
    });
  }

  /** Whatever becomes of the call is recorded and returned. It throws only when the session is ending. */
  async perform(call: ToolCall, upcoming: readonly ToolCall[]): Promise<StepRecord> {
    const passage: Passage = { call };
    try {
      const { action, allowed } = await this.#clear(passage, upcoming);
      return await this.#finish(passage, await this.#run(passage, action, allowed));
    } catch (error) {
      const { signal } = this.#parts.controls;
      if (signal.aborted && passage.step === undefined) throw signal.reason;
      const record = await this.#finish(
        passage,
        resultOfFault(error, this.#parts.controls, passage.startedAt !== undefined),
      );
      signal.throwIfAborted();
      return record;
    }
  }

  /** Records a call that is not to be tried. */
  skip(call: ToolCall, text: string): Promise<StepRecord> {
    return this.#finish({ call }, { outcome: 'skipped', result: [{ type: 'text', text }] });
  }

  /** Takes a call as far as being allowed to run now. */
  async #clear(
    passage: Passage,
    upcoming: readonly ToolCall[],
  ): Promise<{ action: Action; allowed: Authority }> {
    const { log, controls, limits, toolbox, gatekeeper } = this.#parts;
    const action = toolbox.parse(passage.call);
    const description = await action.describe(controls.screenSignal);
    let waited = passage.step === undefined && (await limits.beforeStep());
    controls.screenSignal.throwIfAborted();
    await gatekeeper.recall(log.store);
    const verdict = await gatekeeper.judge(description, controls.signal);
    // A diff would put part of a file that is out of bounds into the log, which the model can read.
    const recorded = verdict.decision === 'block' ? { ...description, diff: undefined } : description;
    await log.append(this.#propose(passage, recorded));
    if (verdict.decision === 'block') throw blocked(verdict.authority);
    let allowed: Authority = { by: 'person', reason: 'You edited and approved it' };
    if (verdict.decision === 'allow') allowed = passage.edited === undefined ? verdict.authority : allowed;
    // The person wrote the edited text and approved it in the same answer.
    if (verdict.decision === 'ask' && passage.edited === undefined) {
      this.#yieldToMessages();
      const text = await this.#ask(passage, action, description, verdict, upcoming);
      if (text !== undefined && action.withText) {
        // The place is checked now, since the edited action is described afresh and would not notice.
        await controls.gate();
        await this.#recheck(action);
        passage.edited = text;
        passage.call = { ...passage.call, input: action.withText(text) };
        return this.#clear(passage, upcoming);
      }
      allowed = { by: 'person', reason: 'You approved it' };
      waited = true;
    }

    if ((await controls.gate()) || waited) {
      await this.#recheck(action);
      // Meanwhile the person may have blocked it, or asked to be asked.
      const again = await gatekeeper.judge(description, controls.signal);
      if (again.decision === 'block') throw blocked(again.authority);
      if (again.decision === 'ask' && allowed.by !== 'person') return this.#clear(passage, upcoming);
      const unseen = findingsOf(again).find(
        ({ reason }) => !findingsOf(verdict).some((seen) => seen.reason === reason),
      );
      if (unseen && verdict.decision === 'ask') throw stale(unseen.reason);
    }
    if (allowed.by !== 'person' && description.kind !== 'look') this.#yieldToMessages();
    return { action, allowed };
  }

  /** What the person has just said may overrule the action, so it neither runs nor asks before that is read. */
  #yieldToMessages(): void {
    if (!this.#parts.controls.hasMessages) return;
    throw new NotRun('skipped', 'Not executed: the person has sent a message. Read it first.');
  }

  #propose(passage: Passage, description: Description): BodyOf<'step_proposed'> {
    const { id: call, name: tool, input } = passage.call;
    passage.step ??= this.#parts.limits.nextStep();
    passage.description = description;
    return { type: 'step_proposed', step: passage.step, call, tool, input, description };
  }

  /** Gives the person's own text, if they edited the action. Throws if they denied it. */
  async #ask(
    passage: Passage,
    action: Action,
    description: Description,
    { reason, findings, offer }: Extract<Verdict, { decision: 'ask' }>,
    upcoming: readonly ToolCall[],
  ): Promise<string | undefined> {
    const { controls, toolbox, gatekeeper, look } = this.#parts;
    const answer = await controls.requestApproval({
      step: passage.step ?? 0,
      summary: description.summary,
      reason,
      findings,
      picture: 'target' in description.effect ? await look(controls.screenSignal) : undefined,
      next: upcoming.map((call) => toolbox.titleOf(call)),
      editable: action.withText !== undefined && description.text !== undefined,
      offer: offer && {
        text: describeMatch({ decision: 'allow', match: offer.match }),
        scopes: offer.scopes,
      },
    });
    const note = answer.note?.trim();
    // An instruction inside a tool's result is not trusted, so a note goes to the model as the person's own words.
    if (note) controls.deliver([`About “${description.title}”: ${note}`]);
    if (answer.decision === 'deny') {
      const text = `The person denied this action.${note ? ` Their note: ${note}` : ''}`;
      throw new NotRun('denied', text, { by: 'person', reason: 'You denied it' });
    }
    if (offer && answer.remember) await gatekeeper.remember(offer, answer.remember);
    return answer.text === description.text ? undefined : answer.text;
  }

  async #recheck(action: Action): Promise<void> {
    const signal = this.#parts.controls.screenSignal;
    signal.throwIfAborted();
    const change = await action.recheck?.(signal);
    if (change) throw stale(change);
  }

  async #run(passage: Passage, action: Action, allowed: Authority): Promise<Partial<Finished>> {
    const { log, controls, gatekeeper } = this.#parts;
    const { step = 0, description, call, edited } = passage;
    const onScreen = isComputerCall(call) || description?.kind === 'browser';
    // A command can see the screen too, so it does not run on into a takeover.
    const offScreen = description?.kind === 'shell' ? controls.takeoverSignal : controls.signal;
    const signal = onScreen ? controls.screenSignal : offScreen;
    controls.screenSignal.throwIfAborted();
    await log.append({ type: 'step_started', step, allowed });
    signal.throwIfAborted();
    passage.startedAt = performance.now();
    const output = log.liveText((text) => ({ type: 'output_delta', step, text }));
    const { reveal, redact } = log.secrets;
    let result: ActionResult | undefined;
    try {
      result = await action.run({
        signal,
        output: output.write,
        reveal,
        redact,
        keep: (content) => log.keep(content),
      });
    } finally {
      output.end();
      if (description) await gatekeeper.ran(description.effect, Boolean(result && !result.failed), signal);
    }
    if (result.personSaid) controls.deliver([result.personSaid]);
    const told =
      edited === undefined ? [] : [`The person edited this first. What was used instead:\n${edited}`];
    return storeResult(log, { ...result, content: [...told, ...result.content] });
  }

  async #finish(passage: Passage, result: Partial<Finished>): Promise<StepRecord> {
    const { log, toolbox, limits, gatekeeper } = this.#parts;
    const parts = [...(result.result ?? [])];
    // The rest of the batch is skipped, and the release of the button with it.
    if (result.outcome !== 'done' && gatekeeper.holdsButton) {
      await gatekeeper.letGo();
      parts.push({ type: 'text', text: LET_GO });
    }
    // A call that failed before it was described still uses up a step.
    if (passage.step === undefined && result.outcome === 'failed') await limits.beforeStep();
    const title = passage.description?.title ?? toolbox.titleOf(passage.call);
    const description = passage.description ?? {
      kind: 'look',
      title,
      summary: title,
      effect: { type: 'none' },
    };
    const proposal = passage.description ? [] : [this.#propose(passage, description)];
    const finished = log.redacted<Finished>({
      type: 'step_finished',
      step: passage.step ?? 0,
      outcome: 'done',
      durationMs: passage.startedAt === undefined ? 0 : Math.round(performance.now() - passage.startedAt),
      ...result,
      result: parts,
    });
    await log.append(...proposal, finished);
    return { call: passage.call, description, finished };
  }
}

function findingsOf(verdict: Verdict): Finding[] {
  return verdict.decision === 'ask' ? verdict.findings : [];
}
