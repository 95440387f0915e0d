import type { Timeline } from '../../shared/timeline.ts';

export function DesktopCards(_props: { timeline: Timeline }) {
  return null;
}
