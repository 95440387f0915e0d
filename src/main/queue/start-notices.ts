import { problemText } from '../../shared/problem.ts';
import type { BodyOf } from '../../shared/sessions/events.ts';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { snapshotState } from '../files/work/work-folder.ts';
import { unreadablePrograms } from '../screen/accessibility/unreadable.ts';
import { isXWayland, XWAYLAND } from '../screen/displays.ts';
import type { Paths } from '../util/paths.ts';

/** What the person should know about where a new task runs, recorded before its first step. */
export async function startNotices(
  paths: Paths,
  session: string,
  { desktop: spec, approval }: TaskOptions,
  desktop: Desktop,
): Promise<BodyOf<'notice'>[]> {
  const warnings: string[] = [];
  if (spec.type === 'private' && !spec.sandbox) {
    warnings.push('This desktop runs with no sandbox: its programs can reach your files and the network.');
  }
  if (spec.type === 'private' && spec.sandbox && !desktop.stage)
    warnings.push(
      'Files cannot be staged in this work folder, so the task changes them directly, and Deskhand asks beforehand.',
    );
  if (spec.type === 'display' && (await isXWayland(desktop.address).catch(() => false)))
    warnings.push(problemText(XWAYLAND));
  if (spec.type === 'display' && approval.mode === 'risky') {
    for (const { program, fix } of await unreadablePrograms(desktop.address).catch(() => [])) {
      warnings.push(
        `Deskhand cannot read the controls of ${program}, so it will ask before acting there. ${fix}`,
      );
    }
  }
  const snapshot = await snapshotState(paths, session);
  if (snapshot.state === 'skipped') warnings.push(snapshot.warning);
  return warnings.map((text) => ({ type: 'notice', level: 'warning', text }));
}
