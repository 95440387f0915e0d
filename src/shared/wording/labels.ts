import type { ActionKind } from '../actions/actions.ts';
import type { Risk } from '../actions/verdicts.ts';
import type { MemoryType, SkillState } from '../library.ts';
import type { StepOutcome } from '../sessions/events.ts';
import type { SessionStatus, SessionSummary } from '../sessions/summary.ts';
import type { DesktopSpec } from '../tasks/desktops.ts';

export const STATUS_LABELS: Record<SessionStatus, string> = {
  running: 'Running',
  waiting: 'Waiting for you',
  paused: 'Paused',
  interrupted: 'Interrupted',
  done: 'Finished',
  failed: 'Could not do it',
  stopped: 'Stopped',
  limit: 'Reached a limit',
};

/** A fault of the API or the desktop is not Claude's failure, and reads differently. */
export function statusLabel({ status, problem }: Pick<SessionSummary, 'status' | 'problem'>): string {
  return status === 'failed' && problem ? 'Could not go on' : STATUS_LABELS[status];
}

export const OUTCOME_LABELS: Record<StepOutcome, string> = {
  done: 'Done',
  failed: 'Failed',
  denied: 'Denied',
  blocked: 'Blocked',
  stale: 'Not run: the target changed',
  skipped: 'Not run',
  unknown: 'Interrupted, outcome unknown',
};

export function desktopLabel(spec: DesktopSpec): string {
  if (spec.type === 'display') return `Display ${spec.display}${spec.monitor ? ` (${spec.monitor})` : ''}`;
  const label = spec.name ? `Private desktop “${spec.name}”` : 'Throwaway desktop';
  return spec.sandbox ? label : `${label} with no sandbox`;
}

export const KIND_LABELS: Record<Exclude<ActionKind, 'look'>, string> = {
  click: 'Clicks',
  drag: 'Drags',
  scroll: 'Scrolling',
  move: 'Pointer moves',
  type: 'Typing',
  key: 'Key presses',
  shell: 'Shell',
  files: 'Files',
  browser: 'Browser',
  memory: 'Memory',
  skills: 'Skills',
  connectors: 'Connectors',
  other: 'Other tools',
};

export const RISK_LABELS: Record<Risk, string> = {
  sends: 'Sends something',
  publishes: 'Publishes',
  pays: 'Pays',
  deletes: 'Deletes',
  overwrites: 'Overwrites',
  installs: 'Installs',
  consents: 'Gives consent',
  account: 'Changes an account or permission',
  credential: 'Handles a credential',
  unknown: 'Effect unknown',
};

export const MEMORY_TYPE_LABELS: Record<MemoryType, string> = {
  preference: 'Preference',
  pattern: 'Pattern',
  lesson: 'Lesson',
  fact: 'Fact',
};

export const SKILL_STATE_LABELS: Record<SkillState, string> = {
  ready: 'Ready',
  changed: 'Changed on disk',
  unreviewed: 'Not reviewed',
  broken: 'Broken',
};

export const NO_MODEL_LABEL = 'A replay, with no model involved';
