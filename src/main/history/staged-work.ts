import { Failure } from '../../shared/problem.ts';
import { isLive } from '../../shared/sessions/summary.ts';
import { counted } from '../../shared/text.ts';
import { type Choice, type Settlement, settle } from '../files/staging/settle.ts';
import { replacedOriginals, restoreWorkFolder } from '../files/work/work-folder.ts';
import { redactRecord } from '../secrets/records.ts';
import { choiceNotice } from '../session/change-rows.ts';
import { isInside } from '../util/paths.ts';
import { listChanges, stagingOf, type WorkParts } from './file-changes.ts';

/** Looks at the staged work of a session that has ended, and applies or discards what `choose` picks. */
export async function reviewStaged(
  parts: WorkParts,
  session: string,
  choose?: Choice,
): Promise<Settlement & { text: string }> {
  if (isLive((await parts.store.summary(session)).status))
    throw new Failure('That task is still running.', 'Answer its card when the turn ends, or stop it.');
  const staging = await stagingOf(parts, session);
  const settlement = await settle(staging, choose);
  const notice = redactRecord(choiceNotice(settlement), staging.secrets.redact);
  if (settlement.applied.length + settlement.discarded.length > 0)
    await parts.store.append(session, [notice]);
  const { unapplied = 0 } = await parts.store.summary(session);
  if (choose || unapplied !== settlement.waiting.length) await listChanges(parts, session);
  return { ...settlement, text: notice.text };
}

/** Puts back what a session changed, records that, and says what happened. */
export async function restore(parts: WorkParts, session: string): Promise<string> {
  const { paths, store } = parts;
  const { workFolder } = await store.summary(session);
  const user = (await store.recentSessions()).find(
    ({ status, workFolder: other }) =>
      isLive(status) && other !== '' && (isInside(other, workFolder) || isInside(workFolder, other)),
  );
  if (user) {
    throw new Failure(
      `The task “${user.title}” is still working in that folder.`,
      'Stop it, or wait until it ends.',
    );
  }
  // What a crash left unapplied would otherwise arrive after the restoring.
  await settle(await stagingOf(parts, session));
  const replaced = [...new Set(replacedOriginals(paths, session).values())];
  const { restored, setAside } = await restoreWorkFolder(paths, session);
  const aside = setAside ? ` What was there instead is now in ${setAside}.` : '';
  const outside =
    replaced.length > 0 ? ` The originals that you replaced stay replaced: ${replaced.join(', ')}.` : '';
  const text = `Restored ${workFolder}: ${counted(restored, 'file')} put back.${aside}${outside}`;
  const forClaude =
    'I put the work folder back as it was before this task, so none of the changes that had reached it are there any more.';
  await store.append(session, [{ type: 'notice', level: 'info', text, forClaude }]);
  await listChanges(parts, session);
  return text;
}
