import { Failure } from '../../shared/problem.ts';
import type { BodyOf, EventBody } from '../../shared/sessions/events.ts';
import type { OptionChange, TaskOptions } from '../../shared/tasks/tasks.ts';
import { formatDuration } from '../../shared/text.ts';
import { Gatekeeper } from '../approval/gatekeeper.ts';
import type { RuleBook } from '../approval/rule-book.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { ModelClient } from '../model/client.ts';
import type { ModelInfo } from '../model/models.ts';
import type { Route } from '../model/route.ts';
import { screenshotSize } from '../tools/computer/screenshot.ts';
import type { ToolContext } from '../tools/tool.ts';
import { Toolbox } from '../tools/toolbox.ts';
import { ActionPath } from './action-path.ts';
import { Connections } from './connections.ts';
import { Consent } from './consent.ts';
import { type Attendance, Controls } from './controls.ts';
import type { Driver, Session } from './driver.ts';
import { Ending, type Outcome, outcomeOf } from './ending.ts';
import { HeldInput } from './held-input.ts';
import { HeldRequests } from './held-requests.ts';
import { Limits } from './limits.ts';
import { Reviewer } from './reviewer.ts';
import { SandboxRules } from './sandbox-rules.ts';
import { openScreenshots } from './screenshots.ts';
import type { SessionLog } from './session-log.ts';
import { askAboutChanges, watchTakeOvers } from './staged-changes.ts';

export interface RunMeans {
  desktop: Desktop;
  rules: RuleBook;
  connectors: ToolContext['connectors'];
  driver: Driver;
  route: Route;
  /** For a driver with a model of its own. */
  model?: ModelInfo;
  /** For the reviewer. */
  openClient(): Promise<ModelClient>;
}

/** One stretch of a session, from its start or resumption to its end. */
export class Run {
  readonly log: SessionLog;
  readonly controls: Controls;
  #options: TaskOptions;
  #connections: Connections | undefined;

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
    const { gone } = means.desktop;
    const onGone = (): void => controls.end(gone.reason);
    if (gone.aborted) onGone();
    gone.addEventListener('abort', onGone, { signal: controls.signal });
    const timer = this.#startTimeout();
    let session: Session | undefined;
    let outcome: Outcome;
    let takeOvers: ReturnType<typeof watchTakeOvers> | undefined;
    try {
      session = await this.#open(means);
      takeOvers = watchTakeOvers(session);
      let told: number;
      do {
        // While it is paused the desktop is the person's, and ending would pass it on to the next task.
        outcome = await means
          .driver(session)
          .finally(session.screenshots.followed)
          .finally(() => this.#connections?.settled())
          .finally(() => controls.gate());
        const refusal = outcome.status === 'done' && (await session.requests.takeRefusal());
        if (refusal)
          throw new Failure(refusal.message, 'Look at the page, and continue the task if need be.');
        told = controls.timesTold;
        await takeOvers.settled();
        await askAboutChanges(session, means.rules, outcome.answer);
        // What the person said while that card waited has not reached the model.
      } while (controls.timesTold > told && !this.#options.routine);
    } catch (error) {
      outcome = outcomeOf(controls.signal.aborted ? controls.signal.reason : error);
    }
    clearTimeout(timer);
    const cutShort = outcome.status === 'stopped' || outcome.status === 'limit';
    controls.end(new Ending(outcome.status));
    await Promise.allSettled([
      session?.heldInput.releaseAll(),
      session?.toolbox.close(cutShort),
      takeOvers?.settled(),
    ]);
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
    const { timeoutSeconds, clientDrives } = this.#options;
    if (!timeoutSeconds) return undefined;
    const ms = timeoutSeconds * 1000;
    const cause = `The task has reached its time limit of ${formatDuration(ms)}.`;
    const fix = clientDrives ? '' : 'Resume it to go on.';
    return setTimeout(() => this.controls.end(new Ending('limit', { cause, fix })), ms);
  }

  async #open({ desktop, rules, route, openClient, ...means }: RunMeans): Promise<Session> {
    const { log, controls } = this;
    const { session, store, secrets } = log;
    const options = (): TaskOptions => this.#options;
    const model = means.model ?? route.model(options().model);
    const past = await store.events(session, { types: ['step_proposed', 'step_finished', 'usage'] });
    const shared = { session, desktop, dataFolder: store.folder };
    const toolbox = await Toolbox.open({
      ...shared,
      options: options(),
      model,
      store,
      secrets,
      connectors: means.connectors,
      askPerson: (question, takeover, signal) => controls.ask(question, takeover, signal),
    });
    const { area } = desktop.screen;
    if (area.x !== 0 || area.y !== 0 || screenshotSize(area, model).width !== area.width)
      log.note({ type: 'screen_measured', area });

    await log.recallPersonsWords();
    const personsWords = (): string[] => log.personsWords;
    const gatekeeper = new Gatekeeper(
      { ...shared, rules, secrets: secrets.infos, options, personsWords, requests: toolbox.requestSource },
      past,
    );
    const sandboxRules = new SandboxRules({ ...shared, rules }, controls.signal);
    const consent = new Consent(session, controls, rules);
    const gate = desktop.sandbox?.gate;
    const { confines = false } = desktop.reach;
    const connections = new Connections({ gate, confines, rules: sandboxRules, consent, controls, options });
    this.#connections = connections;
    const heldInput = new HeldInput(desktop.screen, gatekeeper);
    controls.onDisturbance(() => {
      gatekeeper.doubtLines();
      return heldInput.cancelDrag();
    });
    const parts = {
      log,
      controls,
      toolbox,
      heldInput,
      consent,
      limits: new Limits(controls, store, options, past),
      screenshots: openScreenshots({ desktop, model, log, controls, toolbox }),
    };
    const reviewer = new Reviewer({ ...parts, desktop, model, options, openClient });
    const requests = new HeldRequests({ ...parts, reviewer, rules, options });
    toolbox.requestSource?.decideWith(requests);
    const path = new ActionPath({ ...parts, gatekeeper, reviewer, requests, sandboxRules, connections });
    return { ...parts, path, requests, desktop, model, options };
  }
}
