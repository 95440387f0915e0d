import { randomBytes } from 'node:crypto';
import type { Description } from '../../shared/actions/actions.ts';
import type { Point } from '../../shared/geometry.ts';
import { Failure } from '../../shared/problem.ts';
import type { RoutineStep, StepOf } from '../../shared/routines/routines.ts';
import { anchorWords } from '../../shared/routines/step-words.ts';
import type { ModelInfo } from '../model/models.ts';
import { Scale } from '../tools/computer/scale.ts';
import { screenshotSize } from '../tools/computer/screenshot.ts';
import { quoted } from '../tools/computer/wording.ts';
import type { Action, ToolCall } from '../tools/tool.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import { callFor, lineAbove, tabTitle } from './calls.ts';
import { differenceFrom } from './identity.ts';
import { controlsListedIn, rowWords } from './listing.ts';
import { Miss, Spotter, type SpotterParts } from './spotter.ts';

export interface SeekerParts extends SpotterParts {
  toolbox: Toolbox;
  model: ModelInfo;
}

/** A step whose target is there. The action has been described, and is the one that must run. */
export interface Ready {
  call: ToolCall;
  action: Action;
  description: Description;
}

export type Replayable = Exclude<RoutineStep, { type: 'ask' }>;

const PAGE_LENGTH = 100_000;

/** Takes one look for a step's target, and changes nothing but how far a page is scrolled. */
export class Seeker {
  readonly #parts: SeekerParts;
  readonly #spotter: Spotter;

  constructor(parts: SeekerParts) {
    this.#parts = parts;
    this.#spotter = new Spotter(parts);
  }

  /** Throws a Miss for what waiting may cure, and a Failure for what it cannot. */
  async seek(step: Replayable, steps: readonly RoutineStep[], signal: AbortSignal): Promise<Ready> {
    const { toolbox, slots } = this.#parts;
    const index = steps.indexOf(step);
    const base = callFor(step, slots, steps.slice(0, index));
    const input = { ...base.input, ...(await this.#aim(step, signal)) };
    const call = { ...base, input, id: `routine-${index}-${randomBytes(4).toString('hex')}` };
    const action = toolbox.parse(call);
    const description = await action.describe(signal).catch(asMiss);
    const difference = this.#difference(step, this.#parts.secrets.redactDeep(description));
    if (difference) throw new Miss(difference);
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

  #scale(): Scale {
    const { area } = this.#parts.desktop.screen;
    return new Scale(area, screenshotSize(area, this.#parts.model));
  }

  /** The part of a call's input that says where. */
  async #aim(step: Replayable, signal: AbortSignal): Promise<object> {
    if (step.type === 'page_click' || step.type === 'page_type')
      return step.listed ? { selector: await this.#refOf(step, signal) } : {};
    if (step.type === 'type' || step.type === 'key') {
      // A dialog that cannot be read has only its looks to tell it from another.
      const look = step.target.appearance;
      if (look && !look.plain && (await this.#spotter.shown(look, signal)).length === 0)
        throw new Miss('no window that looks like it');
    }
    if (step.type !== 'pointer') return {};
    const pair = (point: Point): number[] => Object.values(this.#scale().toPicture(point));
    const at = pair(await this.#spotter.find(step.target, signal));
    if (!step.to) return { coordinate: at };
    return { start_coordinate: at, coordinate: pair(await this.#spotter.find(step.to, signal)) };
  }

  /** A ref lasts only as long as its page, so the control is looked up afresh. */
  async #refOf({ listed }: StepOf<'page_click' | 'page_type'>, signal: AbortSignal): Promise<string> {
    const { toolbox, slots, secrets } = this.#parts;
    const { redact } = secrets;
    const reading = toolbox.parse({
      id: 'look',
      name: 'browser_get_content',
      input: { max_length: PAGE_LENGTH },
    });
    const unused = (): never => {
      throw new Error('a look at a page neither types nor stores');
    };
    const { view } = await reading
      .run({ signal, redact, output: unused, reveal: unused, keep: unused, ask: unused })
      .catch(asMiss);
    const { kind, name = '', row } = listed ?? {};
    const namesakes = controlsListedIn((view?.type === 'page' && view.text) || '').filter(
      (control) => control.kind === kind && slots.matches(name, control.name),
    );
    const [only, ...others] = namesakes.filter(
      (control) => row === undefined || slots.matches(row, rowWords(control.row, control.name)),
    );
    if (only && others.length === 0) return only.ref;
    if (only) throw new Miss(`${others.length + 1} of them, and nothing to tell them apart`);
    throw namesakes.length > 0
      ? new Miss('only others like it, in other rows')
      : new Miss('nothing like it', true);
  }

  #difference(step: Replayable, { effect, title, diff }: Description): string | undefined {
    const { slots } = this.#parts;
    if (step.type === 'tab')
      return slots.matches(step.title, tabTitle(title)) ? undefined : `the tab ${quoted(tabTitle(title))}`;
    if (step.type === 'insert' && step.after !== undefined) {
      const above = lineAbove(diff) ?? '';
      return slots.matches(step.after, above)
        ? undefined
        : `that line ${step.line} reads ${quoted(above, 120)}`;
    }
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
    return step.type === 'pointer' && step.to && drop ? differenceFrom(step.to, drop, slots) : undefined;
  }
}

function asMiss(error: unknown): never {
  if (!(error instanceof Failure)) throw error;
  const [cause = ''] = error.problem.cause.split('\n');
  if (/^Nothing on show/.test(cause)) throw new Miss('nothing like it', true);
  throw new Miss(
    `that ${cause.replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase()).replace(/[.:]$/, '')}`,
  );
}
