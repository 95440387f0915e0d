import type { ActionKind } from '../../shared/actions/actions.ts';
import type { PictureRef } from '../../shared/pictures.ts';
import type { EventOf } from '../../shared/sessions/events.ts';
import type { Step } from '../../shared/sessions/timeline.ts';
import { statusLabel } from '../../shared/wording/labels.ts';
import { pictureAfter } from '../../shared/wording/steps.ts';
import type { IconName } from '../widgets/icon.tsx';
import { STATUS_TONES } from '../widgets/tones.ts';

export { clock, type Progress, pictureAfter, resultText, stepDetail } from '../../shared/wording/steps.ts';

const OFF_SCREEN_ICONS: Partial<Record<ActionKind, IconName>> = {
  shell: 'terminal',
  files: 'diff',
  memory: 'note',
  skills: 'note',
  connectors: 'note',
};

/** The picture that stands for a step, or the icon of one that happens off the screen. */
export function thumbnailOf(step: Step): PictureRef | IconName {
  const { kind } = step.description;
  const before = OFF_SCREEN_ICONS[kind] ? undefined : step.before;
  return pictureAfter(step) ?? before ?? OFF_SCREEN_ICONS[kind] ?? (kind === 'browser' ? 'globe' : 'screen');
}

/** Claude's own report that it failed reads differently from a fault that kept Deskhand from going on. */
export function endingWords({ status, problem }: EventOf<'session_ended'>) {
  const icons = { done: 'check', failed: 'alert', stopped: 'stop', limit: 'pause' } as const;
  return { label: statusLabel({ status, problem }), tone: STATUS_TONES[status], icon: icons[status] };
}
