import { join } from 'node:path';
import type { Rule } from '../../shared/actions/rules.ts';
import type { Finding } from '../../shared/actions/verdicts.ts';
import { counted } from '../../shared/text.ts';
import type { RuleBook } from '../approval/rule-book.ts';
import { setAsideNotice } from '../files/staging/listing.ts';
import type { Choice, Held } from '../files/staging/settle.ts';
import { readable } from '../files/work/tree.ts';
import { unlessAborted } from '../util/waiting.ts';
import { choiceNotice, describeRows, pathOfRow, reasonOf } from './change-rows.ts';
import type { Matter } from './cover.ts';
import type { Session } from './driver.ts';
import { NotRun } from './step-results.ts';

/** Applies what the person saves in a take-over, as soon as they hand back. */
export function watchTakeOvers({ desktop: { stage }, controls, log }: Session): {
  settled(): Promise<unknown>;
} {
  let last: Promise<unknown> = Promise.resolve();
  let during = false;
  controls.onDisturbance(() => {
    if (!stage || during || controls.pauseReason !== 'takeover') return undefined;
    during = true;
    const leave = stage.visit();
    last = controls
      .gate()
      .catch(() => {})
      .then(async () => {
        during = false;
        const { applied } = await leave();
        const text = `What you saved is in your folder: ${applied.map(pathOfRow).join(', ')}.`;
        if (applied.length > 0) await log.append({ type: 'notice', level: 'info', text });
      })
      // It stays staged, and the end of the turn tries again.
      .catch(() => {});
    return undefined;
  });
  return { settled: () => last };
}

function findingsOf(rows: Held[]): Finding[] {
  const kinds = Map.groupBy(rows, (row) => {
    const reason = reasonOf(row);
    return reason === 'loses' && row.changes.every(({ staged }) => !staged) ? 'deletes' : (reason ?? 'loses');
  });
  const words = [
    ['deletes', 'deletes', 'would delete what you had'],
    ['loses', 'overwrites', 'would overwrite what you had'],
    ['runs', 'installs', 'may run or grant access later'],
    ['permissions', 'account', 'would alter who may use a file'],
  ] as const;
  return words.flatMap(([kind, risk, effect]) => {
    const count = kinds.get(kind)?.length;
    return count ? { risk, reason: `${counted(count, 'change')} ${effect}.` } : [];
  });
}

const placeOf = (row: Held): string => join(row.area.root, readable(row.path));
const onlyLoses = (row: Held): boolean => !row.conflict && !row.fault && reasonOf(row) === 'loses';
const matterOf = (row: Held): Matter => ({ type: 'file', path: placeOf(row) });

/** Applies the changes that a routine's approval names, and gives what is left. */
async function applyCovered({ consent, desktop, controls }: Session, waiting: Held[]): Promise<Held[]> {
  const rows = waiting.filter(onlyLoses);
  const verdicts = rows.length > 0 ? await consent.cover?.covers(rows.map(matterOf)) : undefined;
  const ids = new Set(rows.flatMap(({ id }, index) => (verdicts?.[index] ? id : [])));
  if (ids.size === 0 || !desktop.stage) return waiting;
  const settling = desktop.stage.settle(({ id }) => (ids.has(id) ? 'apply' : undefined));
  return (await unlessAborted(settling, controls.signal)).waiting;
}

/** Whether the person has allowed this very file to be changed without asking. */
function isAllowed(row: Held, rules: Rule[]): boolean {
  const path = placeOf(row);
  return (
    row.changes.every(({ concern, staged }) => concern === 'loses' && staged?.kind === 'file') &&
    rules.some(
      ({ decision, match, risks }) =>
        decision === 'allow' && match.type === 'path' && match.path === path && risks?.includes('overwrites'),
    )
  );
}

/** The card at the end of a turn. What is not applied stays staged. */
export async function askAboutChanges(session: Session, rules: RuleBook, answer: string): Promise<void> {
  const { desktop, controls, log, options } = session;
  const { stage } = desktop;
  if (!stage) return;
  for (;;) {
    await controls.gate();
    // The model has had its last word, and a follow-up begins with a look at the screen.
    controls.takeNews();
    const { mode } = options().approval;
    const never = mode === 'never';
    const own = (mode === 'risky' ? await rules.list() : []).filter(
      (rule) => (rule.session ?? log.session) === log.session,
    );
    const settling = stage.settle((row) =>
      !row.conflict && (never || isAllowed(row, own)) ? 'apply' : undefined,
    );
    // Stop ends the task's programs at once. The applying goes on.
    const settled = await unlessAborted(settling, controls.signal);
    if (settled.setAside) await log.append(setAsideNotice(settled.setAside));
    const waiting = await applyCovered(session, settled.waiting);
    if (waiting.length === 0) return;
    try {
      const choose = never ? undefined : await ask(session, waiting, answer);
      return await log.append(choiceNotice(await unlessAborted(stage.settle(choose), controls.signal)));
    } catch (error) {
      // A take-over withdraws the card, and may change what belongs on it.
      if (controls.signal.aborted || !controls.disturbed) throw error;
    }
  }
}

async function ask({ consent, log }: Session, waiting: Held[], answer: string): Promise<Choice | undefined> {
  const findings = findingsOf(waiting);
  const changes = await describeRows(waiting, {
    secrets: log.secrets,
    putPicture: (picture) => log.putPicture(picture),
  });
  try {
    const { keep } = await consent.ask({
      title: 'the changes to my files',
      summary: `Apply ${counted(waiting.length, 'change')} to your files`,
      reason: findings[0]?.reason ?? '',
      findings,
      changes: { ...changes, answer },
      about: changes.more === 0 && waiting.every(onlyLoses) ? waiting.map(matterOf) : undefined,
    });
    const ids = new Set(keep ?? waiting.flatMap(({ id, conflict }) => (conflict ? [] : id)));
    return ({ id }) => (ids.has(id) ? 'apply' : undefined);
  } catch (error) {
    if (error instanceof NotRun) return undefined;
    throw error;
  }
}
