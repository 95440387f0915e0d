import type { SessionStatus } from '../../shared/sessions/summary.ts';

/** A value of `data-tone`, which sets the colours of what is inside. */
export type Tone = 'plain' | 'active' | 'attention' | 'good' | 'bad';

export const STATUS_TONES: Record<SessionStatus, Tone> = {
  running: 'active',
  waiting: 'attention',
  paused: 'attention',
  interrupted: 'attention',
  limit: 'attention',
  done: 'good',
  failed: 'bad',
  stopped: 'plain',
};

export const CHANGE_TONES = { made: 'good', changed: 'active', deleted: 'bad' };
