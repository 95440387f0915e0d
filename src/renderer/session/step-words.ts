import type { ActionKind } from '../../shared/actions.ts';
import type { EventOf } from '../../shared/events.ts';
import type { PictureRef } from '../../shared/pictures.ts';
import type { Step } from '../../shared/timeline.ts';
import { OUTCOME_LABELS, STATUS_LABELS, shorten } from '../../shared/words.ts';
import type { IconName } from '../widgets/icon.tsx';
import { STATUS_TONES, type Tone } from '../widgets/tones.ts';

/** Time into the session, as `1:05` or `1:02:05`. */
export function clock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const two = (part: number) => `${Math.floor(part) % 60}`.padStart(2, '0');
  const minutes =
    seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
  return `${minutes}:${two(seconds)}`;
}

export function resultText({ finished }: Step): string {
  return (finished?.result ?? []).flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
}

/** What the step left on the screen; for a zoom, the close-up that Claude got. */
export function pictureAfter({ finished, description }: Step): PictureRef | undefined {
  const sent = finished?.result.find((part) => part.type === 'picture')?.picture;
  return description.kind === 'look' ? (sent ?? finished?.picture) : (finished?.picture ?? sent);
}

const OFF_SCREEN_ICONS: Partial<Record<ActionKind, IconName>> = {
  shell: 'terminal',
  files: 'diff',
  memory: 'note',
  skills: 'note',
};

/** The picture that stands for a step, or the icon of one that happens off the screen. */
export function thumbnailOf(step: Step): PictureRef | IconName {
  const { kind } = step.description;
  const before = OFF_SCREEN_ICONS[kind] ? undefined : step.before;
  return pictureAfter(step) ?? before ?? OFF_SCREEN_ICONS[kind] ?? (kind === 'browser' ? 'globe' : 'screen');
}

const REASON_LENGTH = 80;

export type Progress = 'waiting' | 'open' | 'over';

/** How the step went, and who or what allowed it. `progress` matters only for one with no result. */
export function stepDetail(step: Step, progress: Progress): { text: string; tone: Tone } {
  const { finished, allowed, description } = step;
  if (!finished) {
    if (progress === 'waiting') return { text: 'Waiting for you', tone: 'attention' };
    if (progress === 'open') return { text: allowed ? 'Running…' : 'About to run', tone: 'active' };
    return { text: OUTCOME_LABELS[allowed ? 'unknown' : 'skipped'], tone: allowed ? 'attention' : 'plain' };
  }
  const { outcome, view, refused } = finished;
  const join = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ');
  if (outcome === 'done' || outcome === 'failed') {
    const text = join(
      outcome === 'failed' && OUTCOME_LABELS.failed,
      view?.type === 'terminal' && (view.exitCode === null ? 'Cut off' : `Exit ${view.exitCode}`),
      view?.type === 'edit' && `+${view.added} −${view.removed}`,
      outcome === 'failed' && !view && shorten(resultText(step), REASON_LENGTH),
      step.undone && 'Undone',
      description.kind !== 'look' && allowed?.reason,
      view?.type === 'page'
        ? view.title
        : !view && !description.title.includes(description.place ?? '') && description.place,
    );
    return { text: text || OUTCOME_LABELS.done, tone: outcome === 'failed' ? 'bad' : 'plain' };
  }
  const why = step.answer?.note ? `“${step.answer.note}”` : refused?.by !== 'person' && refused?.reason;
  const tone =
    outcome === 'skipped' ? 'plain' : outcome === 'denied' || outcome === 'blocked' ? 'bad' : 'attention';
  return { text: join(OUTCOME_LABELS[outcome], why), tone };
}

/** Claude's own report that it failed reads differently from a fault that kept Deskhand from going on. */
export function endingWords({ status, problem }: EventOf<'session_ended'>) {
  const icons = { done: 'check', failed: 'alert', stopped: 'stop', limit: 'pause' } as const;
  const label = status === 'failed' && problem ? 'Could not go on' : STATUS_LABELS[status];
  return { label, tone: STATUS_TONES[status], icon: icons[status] };
}
