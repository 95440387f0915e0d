import type { BodyOf, EventBody, SessionEvent } from '../../shared/events.ts';
import type { OptionChange, TaskOptions } from '../../shared/tasks.ts';
import { formatDuration } from '../../shared/words.ts';
import { Gatekeeper } from '../approval/gatekeeper.ts';
import type { RuleBook } from '../approval/rule-book.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { ModelClient } from '../model/client.ts';
import { type ModelInfo, modelInfo } from '../model/models.ts';
import { replay } from '../routines/replay.ts';
import type { Routines } from '../routines/routines.ts';
import { screenshotSize } from '../tools/computer/camera.ts';
import { Toolbox } from '../tools/toolbox.ts';
import { ActionPath } from './action-path.ts';
import { Caller } from './caller.ts';
import { type Attendance, Controls } from './controls.ts';
import { Ending, type Outcome, outcomeOf } from './ending.ts';
import { openEyes } from './eyes.ts';
import { Limits } from './limits.ts';
import { runLoop } from './loop.ts';
import { systemPrompt } from './prompt.ts';
import type { SessionLog } from './session-log.ts';

export interface RunMeans {
  desktop: Desktop;
  /** Rejects when there is no key, which a replay may never need. */
  client(): Promise<ModelClient>;
  rules: RuleBook;
  routines: Routines;
}

/** One stretch of a session, from its start or resumption to its end. */
export class Run {
  readonly log: SessionLog;
  readonly controls: Controls;
  #options: TaskOptions;

  constructor(log: SessionLog, options: TaskOptions, attendance: Attendance) {
    this.log = log;
    this.controls = new Controls(log, attendance);
    this.#options = options;
  }

  get options(): TaskOptions {
    return this.#options;
  }

  /** Holds from the next action or request. Another model takes over when the session is next continued. */
  async changeOptions(change: OptionChange): Promise<void> {
    this.#options = { ...this.#options, ...change };
    await this.log.append({ type: 'options_changed', options: this.#options });
  }

  stop(): void {
    this.controls.end(new Ending('stopped'));
  }

  /** Does the work, and leaves no tool running and no key held. It never rejects. */
  async work(means: RunMeans): Promise<Outcome> {
    const { controls } = this;
    const { gone, screen } = means.desktop;
    const onGone = (): void => controls.end(gone.reason);
    if (gone.aborted) onGone();
    gone.addEventListener('abort', onGone, { signal: controls.signal });
    const timer = this.#startTimeout();
    let toolbox: Toolbox | undefined;
    let outcome: Outcome;
    try {
      toolbox = await this.#openToolbox(means.desktop);
      outcome = await this.#converse(means, toolbox);
    } catch (error) {
      outcome = outcomeOf(controls.signal.aborted ? controls.signal.reason : error);
    }
    clearTimeout(timer);
    const cutShort = outcome.status === 'stopped' || outcome.status === 'limit';
    controls.end(new Ending(outcome.status));
    await Promise.allSettled([screen.releaseInput(), toolbox?.close(cutShort)]);
    return outcome;
  }

  /** Records the end. If even that fails, as on a full disk, the session is left to count as interrupted. */
  async conclude(outcome: Outcome, ...before: EventBody[]): Promise<BodyOf<'session_ended'>> {
    const ended = this.log.redacted({ type: 'session_ended', ...outcome } as const);
    this.controls.end(new Ending(outcome.status));
    try {
      await this.log.append(...before, ended);
      return ended;
    } catch (error) {
      await this.log.store.abandon(this.log.session).catch(() => {});
      return { type: 'session_ended', ...outcomeOf(error) };
    }
  }

  #startTimeout(): NodeJS.Timeout | undefined {
    const { timeoutSeconds } = this.#options;
    if (!timeoutSeconds) return undefined;
    const ms = timeoutSeconds * 1000;
    const cause = `The task has reached its time limit of ${formatDuration(ms)}.`;
    return setTimeout(
      () => this.controls.end(new Ending('limit', { cause, fix: 'Resume it to go on.' })),
      ms,
    );
  }

  #openToolbox(desktop: Desktop): Promise<Toolbox> {
    const { session, store } = this.log;
    return Toolbox.open({
      session,
      options: this.#options,
      model: modelInfo(this.#options.model),
      desktop,
      store,
      dataFolder: store.folder,
      askPerson: (question, takeover, signal) => this.controls.ask(question, takeover, signal),
    });
  }

  async #converse({ desktop, client, rules, routines }: RunMeans, toolbox: Toolbox): Promise<Outcome> {
    const { log, controls } = this;
    const { session, store, secrets } = log;
    const options = (): TaskOptions => this.#options;
    const model = modelInfo(options().model);
    const past = await store.events(session);
    const { routine } = options();
    const warn = warningsOnce(log, past, [...toolbox.missing, ...priceWarnings(model)]);
    const { area } = desktop.screen;
    if (area.x !== 0 || area.y !== 0 || screenshotSize(area, model).width !== area.width)
      log.note({ type: 'screen_measured', area });

    const limits = new Limits(controls, store, options, past);
    const { look, freshLook } = openEyes({ desktop, model, log, controls, toolbox });
    const gatekeeper = new Gatekeeper({
      session,
      desktop,
      rules,
      secrets: secrets.infos,
      dataFolder: store.folder,
      options,
    });
    const pathParts = { log, controls, limits, toolbox, gatekeeper, look };
    const parts = {
      log,
      controls,
      model,
      options,
      freshLook,
      path: new ActionPath(pathParts),
      openings: (task: string) => toolbox.openings(task),
      setting: () => ({
        system: systemPrompt(desktop.briefing, toolbox.guidance, secrets.infos),
        tools: toolbox.definitions,
      }),
    };
    async function converse(events: readonly SessionEvent[]): Promise<Outcome> {
      warn();
      return runLoop({ ...parts, caller: new Caller(await client(), log, controls, limits) }, events);
    }
    if (!routine) return converse(past);
    async function handOver(): Promise<Outcome> {
      // The log has these too, and the conversation takes them from there.
      controls.takeMessages();
      return converse(await store.events(session));
    }
    const means = { desktop, model, routines, freshLook, reachModel: client, converse: handOver };
    return replay({ ...pathParts, ...means, run: routine, isCheck: options().check }, past);
  }
}

function priceWarnings({ id, prices }: ModelInfo): string[] {
  return prices
    ? []
    : [`The price of ${id} is not known, so the cost is not counted and its limit does not apply.`];
}

/** Gives a function that notes each warning that the session has not had yet. */
function warningsOnce(
  log: SessionLog,
  past: readonly SessionEvent[],
  warnings: readonly string[],
): () => void {
  const said = new Set(past.flatMap((event) => (event.type === 'notice' ? [event.text] : [])));
  return () => {
    for (const text of warnings) {
      if (!said.has(text)) log.note({ type: 'notice', level: 'warning', text });
      said.add(text);
    }
  };
}
