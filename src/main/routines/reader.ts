import { posix } from 'node:path';
import type { ResultView } from '../../shared/actions/actions.ts';
import { Failure } from '../../shared/problem.ts';
import { isReading, type Reading, type Routine } from '../../shared/routines/routines.ts';
import { shorten } from '../../shared/text.ts';
import { resultText } from '../../shared/wording/steps.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { StepRecord } from '../session/action-path.ts';
import type { Session } from '../session/driver.ts';
import type { Finished } from '../session/step-results.ts';
import { fitsName, matchesOf, settle, withoutRefs } from './patterns.ts';
import type { Slots } from './slots.ts';
import { asDifference, PAGE_LENGTH, type StepPreparer } from './step-preparer.ts';
import { NotAsRecorded } from './target-finder.ts';

interface Parts extends Pick<Session, 'path' | 'log' | 'desktop' | 'toolbox'> {
  routine: Routine;
  slots: Slots;
  preparer: StepPreparer;
  /** What the work folder held when the replay began. */
  present?: string[];
}

type Found = { text: string } | { refused: StepRecord };

const UNFINISHED = /\.(crdownload|part|tmp)$/;

async function filesIn({ files, reach }: Desktop): Promise<string[]> {
  const entries = (await files?.list(reach.workFolder, { hidden: false })) ?? [];
  return entries.flatMap(({ path, type }) => (type === 'file' ? path : []));
}

/** Only a routine that waits for a new file needs to know the old ones. */
export async function filesPresent({ steps }: Routine, desktop: Desktop): Promise<string[] | undefined> {
  return steps.some((step) => isReading(step) && step.from === 'download') ? filesIn(desktop) : undefined;
}

/** The text of a tool's result that patterns are matched against, in a recording and in a replay alike. */
export function textIn(from: Reading['from'], view: ResultView | undefined, said: string): string {
  if (view?.type === 'terminal') return view.output;
  if (view?.type === 'page' && from === 'address') return view.url;
  return withoutRefs(view?.type === 'page' && from === 'page' ? (view.text ?? '') : said);
}

/** Finds the text that a step takes, or checks for. */
export class Reader {
  readonly #parts: Parts;
  readonly #finished = new Map<number, Finished>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Keeps a step's result, if a later step reads it. */
  note(index: number, finished: Finished): void {
    const { steps } = this.#parts.routine;
    if (steps.some((step) => isReading(step) && step.of === steps[index]?.id))
      this.#finished.set(index, finished);
  }

  /** Gives one look, which throws a NotAsRecorded while the text is not there. */
  lookFor(step: Reading): (signal: AbortSignal) => Promise<Found> {
    if (step.from === 'download') return () => this.#download(step);
    if (step.from === 'output') return async () => this.#find(step, await this.#output(step));
    let missed = false;
    return async (signal) => {
      const { path, preparer, toolbox, log } = this.#parts;
      const call = { id: `read-${step.id}`, ...this.#callFor(step) };
      const action = toolbox.parse(call);
      const description = await action.describe(signal).catch(asDifference);
      const { effect, kind } = description;
      const readsFile = effect.type === 'file' && effect.operation === 'read';
      if (!readsFile && (effect.type !== 'none' || (step.from === 'look' && kind !== 'look')))
        throw new Failure(`The tool “${call.name}” does more than look.`, 'Change the step.');
      // While it waits, the timeline is spared a step for each look.
      if (missed && !readsFile) {
        const { view, content } = await preparer.peek(call.name, call.input, signal);
        const said = content.filter((part) => typeof part === 'string').join('\n');
        this.#find(step, log.secrets.redact(textIn(step.from, view, said)));
      }
      missed = true;
      const record = await path.perform(call, { described: { action, description } });
      const { finished } = record;
      if (finished.outcome === 'denied' || finished.outcome === 'blocked') return { refused: record };
      if (finished.outcome !== 'done') throw new NotAsRecorded('that it could not be read');
      return this.#find(step, textIn(step.from, finished.view, resultText({ finished })));
    };
  }

  #callFor({ from, selector, tool = '', input = {} }: Reading): { name: string; input: object } {
    const { slots } = this.#parts;
    if (from === 'look') return { name: tool, input: slots.input(tool, input) };
    const part = selector ? { selector: slots.selector(selector) } : {};
    return {
      name: 'browser_get_content',
      input: { ...part, max_length: from === 'page' ? PAGE_LENGTH : 50 },
    };
  }

  #find(step: Reading, source: string): Found {
    const matches = matchesOf(step, source, this.#parts.slots.lookUp);
    const settled = settle(step, matches);
    if ('text' in settled) return settled;
    const shown = source.trim().replace(/\s+/g, ' ');
    throw new NotAsRecorded(matches.length === 0 && shown ? `only “${shorten(shown, 300)}”` : settled.found);
  }

  async #output({ of }: Reading): Promise<string> {
    const { routine, log } = this.#parts;
    const index = routine.steps.findIndex(({ id }) => id === of);
    const finished = this.#finished.get(index) ?? (await this.#recalled(index));
    if (finished?.outcome !== 'done') throw new NotAsRecorded(`that step ${index + 1} did not finish`);
    const { view } = finished;
    const whole = view?.type === 'terminal' && view.whole && (await log.store.blobs.get(view.whole));
    return whole ? Buffer.from(whole).toString() : textIn('output', view, resultText({ finished }));
  }

  /** From before the replay was resumed. */
  async #recalled(index: number): Promise<Finished | undefined> {
    const { store, session } = this.#parts.log;
    const events = await store.events(session, { types: ['step_proposed', 'step_finished'] });
    const proposals = events.filter((event) => event.type === 'step_proposed');
    const number = proposals.findLast(({ routineStep }) => routineStep === index)?.step;
    return events.filter((event) => event.type === 'step_finished').findLast(({ step }) => step === number);
  }

  async #download(step: Reading): Promise<Found> {
    const { desktop, routine, slots, present = [], log } = this.#parts;
    const taken = routine.steps.map((each) => each.type === 'read' && slots.lookUp('result', each.name));
    const old = new Set([...present, ...(step.type === 'read' ? taken : [])]);
    const names = (await filesIn(desktop)).filter(
      (name) =>
        !old.has(log.secrets.redact(name)) && !UNFINISHED.test(name) && fitsName(step, name, slots.lookUp),
    );
    const settled = settle(step, names.sort());
    if ('found' in settled) throw new NotAsRecorded(names.length > 0 ? settled.found : 'no such new file');
    // Some browsers make an empty file first.
    const info = await desktop.files?.stat(posix.join(desktop.reach.workFolder, settled.text));
    if (!info?.size) throw new NotAsRecorded(`that “${settled.text}” is empty`);
    return settled;
  }
}
