import { randomBytes } from 'node:crypto';
import type { Description, Listed } from '../../shared/actions/actions.ts';
import type { Point } from '../../shared/geometry.ts';
import { Failure } from '../../shared/problem.ts';
import type { Act, RoutineStep } from '../../shared/routines/routines.ts';
import { anchorWords } from '../../shared/routines/step-words.ts';
import type { ModelInfo } from '../model/models.ts';
import { NotOnShow } from '../tools/browser/finding.ts';
import { Scale } from '../tools/computer/scale.ts';
import { screenshotSize } from '../tools/computer/screenshot.ts';
import { quoted } from '../tools/computer/wording.ts';
import type { Action, ActionResult, ToolCall } from '../tools/tool.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import { callFor } from './calls.ts';
import { differenceFrom } from './target-differences.ts';
import { NotAsRecorded, TargetFinder, type TargetFinderParts } from './target-finder.ts';

export interface StepPreparerParts extends TargetFinderParts {
  toolbox: Toolbox;
  model: ModelInfo;
}

/** A step whose target is there. The action has been described, and is the one that must run. */
export interface Ready {
  call: ToolCall;
  action: Action;
  description: Description;
}

export const PAGE_LENGTH = 100_000;

/** Takes one look for a step's target, and changes nothing but how far a page is scrolled. */
export class StepPreparer {
  readonly #parts: StepPreparerParts;
  readonly #finder: TargetFinder;

  constructor(parts: StepPreparerParts) {
    this.#parts = parts;
    this.#finder = new TargetFinder(parts);
  }

  /** Throws a NotAsRecorded for what waiting may cure, and a Failure for what it cannot. */
  async prepare(step: Act, steps: readonly RoutineStep[], signal: AbortSignal): Promise<Ready> {
    const { toolbox, slots } = this.#parts;
    const index = steps.indexOf(step);
    const base = callFor(step, slots, steps.slice(0, index));
    const input = { ...base.input, ...(await this.#aim(step, signal)) };
    const call = { ...base, input, id: `routine-${randomBytes(4).toString('hex')}`, routineStep: index };
    const action = toolbox.parse(call);
    const description = await action.describe(signal).catch(asDifference);
    const difference = this.#difference(step, this.#parts.secrets.redactDeep(description));
    if (difference) throw new NotAsRecorded(difference);
    return { call, action, description };
  }

  /** What has the place that the target had, for the report of a mismatch. */
  async inPlaceOf({ screen }: RoutineStep, signal: AbortSignal): Promise<string | undefined> {
    const scale = this.#scale();
    const { area, picture } = screen ?? {};
    if (!area || picture?.width !== scale.size.width || picture.height !== scale.size.height)
      return undefined;
    const point = scale.toDisplay([area.x + area.width / 2, area.y + area.height / 2]);
    const target = this.#parts.secrets.redactDeep(await this.#parts.desktop.targets.at(point, signal));
    return target.readable && target.name && !target.place ? anchorWords(target) : undefined;
  }

  /** A look that is no step. It is for waiting and aiming: what a routine keeps goes through the action path. */
  async peek(name: string, input: object, signal: AbortSignal): Promise<ActionResult> {
    const { toolbox, secrets } = this.#parts;
    const unused = (): never => {
      throw new Error('a look neither types nor stores');
    };
    return toolbox
      .parse({ id: 'look', name, input })
      .run({ signal, redact: secrets.redact, output: unused, reveal: unused, keep: unused, ask: unused })
      .catch(asDifference);
  }

  #scale(): Scale {
    const { area } = this.#parts.desktop.screen;
    return new Scale(area, screenshotSize(area, this.#parts.model));
  }

  /** The part of a call's input that says where. */
  async #aim(step: Act, signal: AbortSignal): Promise<object> {
    if (step.type === 'page_click' || step.type === 'page_type')
      return step.listed ? { selector: await this.#refOf(step.listed, signal) } : {};
    if (step.type === 'page_call') {
      return {
        ...(step.listed && { selector: await this.#refOf(step.listed, signal) }),
        ...(step.listedTo && { to: await this.#refOf(step.listedTo, signal) }),
      };
    }
    if (step.type === 'type' || step.type === 'key') {
      // A dialog that cannot be read has only its looks to tell it from another.
      const look = step.target.appearance;
      if (look && !look.plain && (await this.#finder.shown(look, signal)).length === 0)
        throw new NotAsRecorded('no window that looks like it');
    }
    if (step.type !== 'pointer') return {};
    const pair = (point: Point): number[] => Object.values(this.#scale().toPicture(point));
    const at = pair(await this.#finder.find(step.target, signal));
    if (!step.to) return { coordinate: at };
    return { start_coordinate: at, coordinate: pair(await this.#finder.find(step.to, signal)) };
  }

  /** A ref lasts only as long as its page, so the control is looked up afresh. */
  async #refOf({ kind, name, row }: Listed, signal: AbortSignal): Promise<string> {
    const { slots } = this.#parts;
    const { controls = [] } = await this.peek('browser_get_content', { max_length: PAGE_LENGTH }, signal);
    const namesakes = controls.filter(
      (control) => control.kind === kind && slots.matches(name, control.name),
    );
    const [only, ...others] = namesakes.filter(
      (control) => row === undefined || slots.matches(row, control.row),
    );
    if (only && others.length === 0) return `e${only.ref}`;
    if (only) throw new NotAsRecorded(`${others.length + 1} of them, and nothing to tell them apart`);
    throw namesakes.length > 0
      ? new NotAsRecorded('only others like it, in other rows')
      : new NotAsRecorded('nothing like it', true);
  }

  #difference(step: Act, { effect, subject = '' }: Description): string | undefined {
    const { slots } = this.#parts;
    const differs = (then: string | undefined): boolean =>
      then !== undefined && !slots.matches(then, subject);
    if (step.type === 'tab' && differs(step.title)) return `the tab ${quoted(subject)}`;
    if (step.type === 'insert' && differs(step.after))
      return `that line ${step.line} reads ${quoted(subject, 120)}`;
    if (step.type === 'call' && differs(step.subject)) return quoted(subject, 120);
    if (!('target' in step)) return undefined;
    if (!('target' in effect)) return 'nothing like it';
    const submits =
      (effect.type === 'keys' && effect.chord.some((key) => /Return|Enter/.test(key))) ||
      (effect.type === 'text' && /[\r\n]/.test(effect.text) && !effect.target.multiline);
    const own = differenceFrom(step.target, effect.target, slots, {
      submits,
      inPage: step.type.startsWith('page_'),
    });
    if (own) return step.type === 'type' || step.type === 'key' ? `the keyboard focus on ${own}` : own;
    const drop = effect.type === 'pointer' ? effect.dropTarget : undefined;
    return 'to' in step && step.to && drop
      ? differenceFrom(step.to, drop, slots, { inPage: step.type === 'page_call' })
      : undefined;
  }
}

export function asDifference(error: unknown): never {
  if (!(error instanceof Failure)) throw error;
  if (error instanceof NotOnShow) throw new NotAsRecorded('nothing like it', true);
  const [cause = ''] = error.problem.cause.split('\n');
  throw new NotAsRecorded(
    `that ${cause.replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase()).replace(/[.:]$/, '')}`,
  );
}
