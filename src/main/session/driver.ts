import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { ModelInfo } from '../model/models.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import type { ActionPath } from './action-path.ts';
import type { Consent } from './consent.ts';
import type { Controls } from './controls.ts';
import type { Outcome } from './ending.ts';
import type { HeldInput } from './held-input.ts';
import type { HeldRequests } from './held-requests.ts';
import type { Limits } from './limits.ts';
import type { Screenshots } from './screenshots.ts';
import type { SessionLog } from './session-log.ts';

/** A running session, as whoever drives it sees it. */
export interface Session {
  path: ActionPath;
  consent: Consent;
  controls: Controls;
  heldInput: HeldInput;
  requests: HeldRequests;
  limits: Limits;
  log: SessionLog;
  screenshots: Screenshots;
  toolbox: Toolbox;
  desktop: Desktop;
  /** It decides the size of screenshots and the form of the tools. */
  model: ModelInfo;
  options(): TaskOptions;
}

/**
 * Decides what the next call is, and hands it to `session.path`, until it has an outcome. It finds its place
 * in the log, so one driver hands over to another by calling it.
 */
export type Driver = (session: Session) => Promise<Outcome>;
