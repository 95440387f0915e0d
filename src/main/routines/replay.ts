import { Failure, type Problem, problemOf } from '../../shared/problem.ts';
import { checkRoutine } from '../../shared/routines/checking.ts';
import {
  type Act,
  isAct,
  isReading,
  type Mismatch,
  type Reading,
  type Routine,
  type RoutineRun,
  type RoutineStep,
  replayWord,
} from '../../shared/routines/routines.ts';
import { asksClaude, stepWords } from '../../shared/routines/step-words.ts';
import { slotNamesIn, textsOf } from '../../shared/routines/texts.ts';
import type { SessionEvent } from '../../shared/sessions/events.ts';
import { counted } from '../../shared/text.ts';
import type { Driver, Session } from '../session/driver.ts';
import type { Outcome } from '../session/ending.ts';
import { screenshotSize } from '../tools/computer/screenshot.ts';
import { sleep } from '../util/waiting.ts';
import { Appearances } from './appearances.ts';
import { openCover, type RoutineCover } from './approvals/cover.ts';
import { filledIn, restBrief, stepBrief } from './briefs.ts';
import { callFor } from './calls.ts';
import { closingReadings } from './closing.ts';
import { fileNames } from './file-values.ts';
import { differed, expectation, type Hindrance, refused, unconfirmed } from './halts.ts';
import { groupAt, signsIn, stepsAfter } from './optional-steps.ts';
import { withOutputs } from './outputs.ts';
import {
  type Difference,
  endedDifferently,
  hasFinished,
  leftOutIn,
  lostShell,
  type Progress,
  progressOf,
} from './progress.ts';
import { filesPresent, Reader } from './reader.ts';
import type { Routines } from './routines.ts';
import { reopenRow } from './row-records.ts';
import { Slots } from './slots.ts';
import { type Ready, StepPreparer } from './step-preparer.ts';
import { NotAsRecorded } from './target-finder.ts';
import { completeValues } from './values.ts';

export interface ReplayMeans {
  run: RoutineRun;
  routines: Routines;
  /** Rejects with a Failure when there is no key, or the replay may use no model. */
  reachModel(): Promise<unknown>;
  /** Takes over until it ends its turn. */
  claude: Driver;
}

type ReplayParts = Session & ReplayMeans;

const WAIT_SECONDS = 15;
/** How long an optional step's target gets: once a later step's is there, and where no later step has one. */
const GRACE_MS = { overtaken: 250, alone: 2000 };
const POLL_MS = { first: 40, longest: 400 };

/** Why the replay cannot go on by itself. */
type Halt = { difference: Difference; hindrance: Hindrance } | { said: string } | { refusal: Outcome };

/** An optional step is about to be skipped, so being late is no mismatch. */
class NotYet extends NotAsRecorded {}

/** Replays a routine, or goes on with one. */
export function replayDriver(means: ReplayMeans): Driver {
  return (session) => replay({ ...session, ...means });
}

async function replay(parts: ReplayParts): Promise<Outcome> {
  const { log, routines, run } = parts;
  const past = await log.store.events(log.session);
  const begun = past.find((event) => event.type === 'routine_started');
  const routine = begun?.routine ?? checkRoutine(await routines.get(run.id));
  const progress = progressOf(routine.steps, past);
  const values = fileNames(routine, completeValues(routine, run.values), log);
  const slots = new Slots(values, parts.desktop.reach);
  for (const event of past)
    if (event.type === 'routine_read' && event.name) slots.setResult(event.name, event.text);
  const resumed = past.some(({ type }) => type === 'session_resumed');
  if (resumed) await reopenRow(log.store, run, log.session);
  const pictures = await routines.pictures(run.id);
  const present = begun ? begun.present : await filesPresent(routine, parts.desktop);
  if (!begun) await log.append({ type: 'routine_started', routine, present });
  const helped = past.some(({ type }) => type === 'routine_handover');
  const cover = helped
    ? undefined
    : await openCover({ ...parts, book: routines.approvals.book, routine, slots });
  parts.consent.cover = cover;
  const appearances = new Appearances();
  try {
    const preparer = new StepPreparer({ ...parts, slots, pictures, appearances, secrets: log.secrets });
    const reader = new Reader({ ...parts, routine, slots, preparer, present });
    const [leftOut, needless] = [leftOutIn(past, 'person'), leftOutIn(past, 'condition')];
    const script = { routine, slots, preparer, reader, pictures, cover, leftOut, needless };
    return withOutputs(await new Replay(parts, script).play(progress, past), routine, slots);
  } finally {
    void appearances.close();
  }
}

interface Script {
  routine: Routine;
  slots: Slots;
  preparer: StepPreparer;
  pictures: Map<string, Uint8Array>;
  reader: Reader;
  cover?: RoutineCover;
  /** These grow as the replay goes on. */
  leftOut: number[];
  needless: number[];
}

class Replay {
  readonly #parts: ReplayParts;
  readonly #script: Script;
  /** Whether the log's latest picture shows the screen as it is. */
  #pictured = false;
  /** Whether this replay has put the pointer anywhere yet. */
  #pointed = false;

  constructor(parts: ReplayParts, script: Script) {
    this.#parts = parts;
    this.#script = script;
  }

  async play({ next, doubt, handed, helped }: Progress, past: readonly SessionEvent[]): Promise<Outcome> {
    const { log } = this.#parts;
    const { steps } = this.#script.routine;
    if (handed === 'rest') return this.#letClaudeFinish(hasFinished(past) ? steps.length : next);
    const resumedAt = past.findLastIndex(({ type }) => type === 'session_resumed');
    const said = past.slice(resumedAt + 1).find((event) => event.type === 'person_said')?.text;
    const word = resumedAt >= 0 && said && next < steps.length ? replayWord(said) : undefined;
    let index = next;
    const latest = past.findLast(({ type }) => type === 'routine_mismatch' || type === 'step_proposed');
    const reported = latest?.type === 'routine_mismatch' ? latest : undefined;
    if (word === 'skip') await this.#leaveOut(index++);
    else if (said && next === steps.length) return this.#handOver(next);
    else if (said && !word && !handed && reported?.index === next && !(await this.#obstacleToModel()))
      return this.#handOver(next, doubt ? { ...reported, ...doubt } : reported);
    else if (doubt && !word) return this.#halt(next, { difference: doubt, hindrance: 'begun' });
    else if (said && !word && !handed && resumedAt >= 0)
      return this.#halt(next, { said: 'I sent a message.' });
    await this.#checkAhead(index);

    const from = index;
    for (let step = steps[index]; step; step = steps[++index]) {
      if (this.#script.needless.includes(index)) continue;
      const difference = lostShell(steps, step, from) ?? this.#lostResult(step);
      if (difference) return this.#halt(index, { difference, hindrance: 'lost' });
      if (step.type !== 'ask') {
        this.#script.cover?.reach(index);
        const halt = await (isReading(step) ? this.#read(step) : this.#perform(step));
        if (halt) return this.#halt(index, halt);
        continue;
      }
      const brief = stepBrief(this.#script, index, step.instruction);
      if (!handed || index > next)
        await log.append({ type: 'routine_handover', index, scope: 'step', brief });
      const outcome = await this.#letClaudeWork();
      if (outcome.status !== 'done') return outcome;
      if (outcome.answer) log.note({ type: 'commentary', text: outcome.answer });
      await log.append({ type: 'routine_step_settled', index, by: 'claude' });
      helped = true;
    }
    return this.#finished(helped);
  }

  #finished(helped: boolean): Outcome {
    const { routine, leftOut, needless } = this.#script;
    const { name, steps } = routine;
    const skipped = leftOut.filter((index) => !this.#typesNothing(steps[index])).map((index) => index + 1);
    const passed = skipped.length === 0;
    const gaps = `Left out: ${skipped.length > 1 ? 'steps' : 'step'} ${skipped.join(', ')}.`;
    const done = `${passed ? '' : `${steps.length - skipped.length} of `}${counted(steps.length, 'step')}`;
    const how = helped ? 'with Claude for those that ask for it' : 'with no model involved';
    const checks = steps.filter(({ type }, index) => type === 'check' && !needless.includes(index));
    const checked = checks.length > 0 ? 'Its outcome was checked.' : 'It has no check of its outcome.';
    const spared = needless.length > 0 ? ` ${counted(needless.length, 'step')} did not apply.` : '';
    const check = { passed, evidence: passed ? 'Every step went as recorded.' : gaps };
    return {
      status: 'done',
      answer: `Replayed “${name}”: ${done}, ${how}.${spared} ${passed ? checked : gaps}`,
      check: this.#parts.options().check ? check : undefined,
    };
  }

  #typesNothing(step: RoutineStep | undefined): boolean {
    return step?.type === 'type' && this.#script.slots.text(step.text) === '';
  }

  async #leaveOut(index: number): Promise<void> {
    await this.#parts.log.append({ type: 'routine_step_settled', index, by: 'person' });
    this.#script.leftOut.push(index);
  }

  /** What is sure to stop the replay half-way stops it before it has done anything. */
  async #checkAhead(from: number): Promise<void> {
    const { routine, slots } = this.#script;
    const { toolbox, log } = this.#parts;
    for (const [index, step] of routine.steps.entries()) {
      if (index < from || !isAct(step)) continue;
      const { name } = callFor(step, slots, routine.steps.slice(0, index));
      if (name !== 'computer' && !toolbox.has(name)) {
        throw new Failure(
          `Step ${index + 1} needs the tool “${name}”, which this task does not have.`,
          toolbox.missing.join(' ') || 'Run the routine again with that tool turned on.',
        );
      }
      for (const text of textsOf(step, 'input')) log.secrets.reveal(text);
    }
    const obstacle = asksClaude({ steps: routine.steps.slice(from) }) && (await this.#obstacleToModel());
    if (obstacle)
      throw Failure.of({ ...obstacle, cause: `This routine has a step that asks Claude. ${obstacle.cause}` });
  }

  async #perform(step: Act): Promise<Halt | undefined> {
    const { controls, path } = this.#parts;
    const { steps } = this.#script.routine;
    const index = steps.indexOf(step);
    if (this.#typesNothing(step)) {
      await this.#leaveOut(index);
      return undefined;
    }
    for (;;) {
      const ready = await this.#await(step, this.#lookFor(step));
      if (ready === 'needless') return this.#skipGroup(index);
      if (!('call' in ready)) return ready;
      this.#pointed ||= step.type === 'pointer';
      const { finished } = await path.perform(ready.call, { described: ready });
      this.#pictured = finished.picture !== undefined || finished.view?.type === 'page';
      // Nothing was done, so the target is looked for again.
      if (finished.outcome === 'stale' || finished.outcome === 'skipped') continue;
      if (finished.outcome === 'denied' && controls.hasMessages && !(await this.#obstacleToModel()))
        return { said: `I denied that step. ${controls.takeMessages().join('\n')}` };
      if (finished.outcome === 'denied' || finished.outcome === 'blocked')
        return { refusal: refused(index, ready.description, finished) };
      this.#script.reader.note(index, finished);
      const difference = step.type === 'wait' ? undefined : endedDifferently(steps, step, finished);
      return difference && { difference, hindrance: 'begun' };
    }
  }

  #lostResult(step: RoutineStep): Difference | undefined {
    const { routine, slots } = this.#script;
    const used = textsOf(step).flatMap((text) => slotNamesIn(text, 'result'));
    const lost = routine.steps
      .flatMap((each) => (each !== step && each.type === 'read' ? each.name : []))
      .find((name) => used.includes(name) && slots.lookUp('result', name) === undefined);
    return lost
      ? { expected: `to know ‹${lost}›`, found: 'that the step which takes it was left out' }
      : undefined;
  }

  async #read(step: Reading, waits = step.from !== 'output'): Promise<Halt | undefined> {
    const { routine, reader, slots } = this.#script;
    const index = routine.steps.indexOf(step);
    const look = reader.lookFor(step);
    const read = await this.#await(step, look, waits ? undefined : 0);
    if ('refused' in read)
      return { refusal: refused(index, read.refused.description, read.refused.finished) };
    if (!('text' in read)) return read;
    const name = step.type === 'read' ? step.name : undefined;
    await this.#parts.log.append({ type: 'routine_read', index, name, text: read.text });
    if (name) slots.setResult(name, read.text);
    return undefined;
  }

  async #skipGroup(first: number): Promise<undefined> {
    const group = groupAt(this.#script.routine.steps, first);
    await this.#parts.log.append(
      ...group.map((index) => ({ type: 'routine_step_settled', index, by: 'condition' }) as const),
    );
    this.#script.needless.push(...group);
  }

  /** Gives one look for a step's target. The first of an optional group gives way to a later step's. */
  #lookFor(step: Act): (signal: AbortSignal) => Promise<Ready | 'needless'> {
    const { routine, preparer } = this.#script;
    const { steps } = routine;
    const later = stepsAfter(steps, steps.indexOf(step));
    const began = performance.now();
    const { desktop } = this.#parts.options();
    // An earlier row has had this desktop, so a form for signing in is not expected.
    const signedIn = desktop.type === 'private' && desktop.sharedWith && signsIn(steps, steps.indexOf(step));
    const alone = signedIn ? GRACE_MS.overtaken : GRACE_MS.alone;
    const isThere = (each: Act, signal: AbortSignal): Promise<boolean> =>
      preparer.prepare(each, steps, signal).then(Boolean, (error) => {
        if (error instanceof NotAsRecorded) return false;
        throw error;
      });
    let overtakenAt = Number.POSITIVE_INFINITY;
    return async (signal) => {
      try {
        const ready = await preparer.prepare(step, steps, signal);
        if (this.#pictured || !ready.description.mark) return ready;
        // The timeline draws the step's mark on the latest picture.
        await this.#parts.screenshots.fresh();
        this.#pictured = true;
        return await preparer.prepare(step, steps, signal);
      } catch (error) {
        if (!later || !(error instanceof NotAsRecorded)) throw error;
        const now = performance.now();
        if (now > overtakenAt + GRACE_MS.overtaken) return 'needless';
        if (later.blind && now > began + Math.min(alone, this.#patience)) return 'needless';
        for (const each of later.targets)
          if (overtakenAt > now && (await isThere(each, signal))) overtakenAt = now;
        throw overtakenAt <= now || later.blind ? new NotYet(error.message, error.absent) : error;
      }
    };
  }

  get #patience(): number {
    return (this.#parts.run.waitSeconds ?? WAIT_SECONDS) * 1000;
  }

  /** Looks until a step has what it needs. Time spent paused does not count. */
  async #await<Found>(
    step: Act | Reading,
    look: (signal: AbortSignal) => Promise<Found>,
    patience = this.#patience,
  ): Promise<Found | Halt> {
    const { controls, log, screenshots } = this.#parts;
    const { preparer, slots } = this.#script;
    let deadline = performance.now() + patience;
    for (let pause = POLL_MS.first; ; pause = Math.min(POLL_MS.longest, pause * 1.5)) {
      const unseen = pause === POLL_MS.first && 'target' in step && !this.#pictured;
      if ((await controls.gate()) || controls.disturbed || unseen) {
        await screenshots.fresh();
        this.#pictured = true;
        deadline = performance.now() + patience;
      }
      if (controls.hasMessages) {
        if (!(await this.#obstacleToModel())) return { said: 'I sent a message.' };
        controls.takeMessages();
        log.note({
          type: 'notice',
          level: 'info',
          text: 'No model is involved in this replay, so nobody read that.',
        });
      }
      const signal = controls.screenSignal;
      const late = performance.now() > deadline;
      try {
        return await look(signal);
      } catch (error) {
        if (signal.aborted) continue;
        if (!(error instanceof NotAsRecorded)) throw error;
        this.#pictured = false;
        if (error.absent && step.type === 'pointer' && !step.target.readable && !this.#pointed) {
          await this.#pointAway();
          continue;
        }
        if (late && !(error instanceof NotYet)) {
          const other = error.absent && (await preparer.inPlaceOf(step, signal));
          const found = other ? `${other} where it was` : error.message;
          return { difference: { expected: expectation(filledIn(step, slots)), found }, hindrance: 'target' };
        }
        await sleep(pause, controls.signal);
      }
    }
  }

  /** A pointer that was left on the target can change its looks. */
  async #pointAway(): Promise<void> {
    const { desktop, model, path } = this.#parts;
    const { width, height } = screenshotSize(desktop.screen.area, model);
    this.#pointed = true;
    await path.perform({
      id: 'point-away',
      name: 'computer',
      input: { action: 'mouse_move', coordinate: [width - 1, height >> 1] },
    });
  }

  #obstacleToModel(): Promise<Problem | undefined> {
    return this.#parts.reachModel().then(() => undefined, problemOf);
  }

  #letClaudeWork(): Promise<Outcome> {
    this.#parts.consent.cover = undefined;
    // The log has these too, and the conversation takes them from there.
    this.#parts.controls.takeMessages();
    return this.#parts.claude(this.#parts);
  }

  async #halt(index: number, halt: Halt): Promise<Outcome> {
    if ('refusal' in halt) return halt.refusal;
    await this.#parts.heldInput.releaseAll();
    const obstacle = await this.#obstacleToModel();
    if ('said' in halt) {
      if (!obstacle) return this.#handOver(index, halt.said);
      throw Failure.of({ ...obstacle, cause: `Nobody can read that message. ${obstacle.cause}` });
    }
    const mismatch = await this.#report(index, halt.difference);
    return obstacle ? differed(mismatch, halt.hindrance) : this.#handOver(index, mismatch);
  }

  async #report(index: number, difference: Difference): Promise<Mismatch> {
    const { log, controls, screenshots } = this.#parts;
    const { routine, slots, pictures } = this.#script;
    const step = routine.steps[index];
    const recorded =
      step?.screen?.picture ?? (step && 'target' in step ? step.target.appearance?.picture : undefined);
    const bytes = recorded && pictures.get(recorded.hash);
    if ((await controls.gate()) || controls.disturbed) await screenshots.fresh();
    const mismatch = {
      index,
      title: step ? stepWords(filledIn(step, slots)).title : '',
      ...difference,
      expectedPicture: bytes && (await log.putPicture({ ...recorded, bytes })),
      expectedArea: step?.screen?.area,
      actualPicture: await screenshots.take(controls.screenSignal),
    };
    await log.append({ type: 'routine_mismatch', ...mismatch });
    return mismatch;
  }

  async #handOver(index: number, why?: Mismatch | string): Promise<Outcome> {
    const { log, reachModel } = this.#parts;
    await reachModel();
    await log.append({
      type: 'routine_handover',
      index,
      scope: 'rest',
      brief: restBrief(this.#script, index, why),
    });
    return this.#letClaudeFinish(index);
  }

  /** Claude's word that it has done the steps from `from` on is held against the routine's own check. */
  async #letClaudeFinish(from: number): Promise<Outcome> {
    const outcome = await this.#letClaudeWork();
    if (outcome.status !== 'done') return outcome;
    const readings = closingReadings(this.#script.routine.steps, from);
    const lastCheck = readings.findLastIndex(({ type }) => type === 'check');
    for (const [place, step] of readings.entries()) {
      if (!this.#lostResult(step) && !(await this.#read(step, false))) continue;
      if (place <= lastCheck) return unconfirmed(outcome, filledIn(step, this.#script.slots));
      break;
    }
    return lastCheck < 0 ? outcome : { ...outcome, answer: `${outcome.answer}\n\nIts outcome was checked.` };
  }
}
