import { Failure } from '../../shared/problem.ts';
import { counted, showInvisible } from '../../shared/text.ts';
import { openRuleBook } from '../approval/rule-book.ts';
import type { Held } from '../files/staging/settle.ts';
import { changedFiles } from '../files/work/changes.ts';
import { deleteSessions } from '../history/deletion.ts';
import type { WorkParts } from '../history/file-changes.ts';
import { restore, reviewStaged } from '../history/staged-work.ts';
import { openSecrets } from '../secrets/secrets.ts';
import { openVault } from '../secrets/vault.ts';
import { describeRows, pathOfRow } from '../session/change-rows.ts';
import { findPaths, isInside } from '../util/paths.ts';
import { EXIT, findSession, type JsonFlag, UsageError, withStore } from './command.ts';
import { changesText } from './narrator.ts';
import { print, printJson } from './output.ts';

interface Flags extends JsonFlag {
  apply?: boolean;
  discard?: boolean;
  undo?: boolean;
}

function withSession<T>(given: string, work: (parts: WorkParts, session: string) => Promise<T>): Promise<T> {
  return withStore(async (store) => {
    const secrets = openSecrets(store.folder, openVault(store.folder));
    return work({ paths: findPaths(), store, secrets }, await findSession(store, given));
  });
}

export function changes(
  given: string,
  named: string[],
  { apply, discard, undo, json }: Flags,
): Promise<number> {
  if ([apply, discard, undo].filter(Boolean).length > 1)
    throw new UsageError('--apply, --discard and --undo cannot be combined.', 'Give one of them.');
  if (named.length > 0 && !apply && !discard)
    throw new UsageError('Paths go with --apply or --discard.', 'Add one of them, or leave the paths out.');
  return withSession(given, async (parts, session) => {
    const secrets = await parts.secrets.load();
    const { redact } = secrets;
    const isExactly = (row: Held, name: string): boolean => name === row.id || name === pathOfRow(row);
    const isNamed = (row: Held, name: string): boolean =>
      isExactly(row, name) || isInside(pathOfRow(row), name);
    let said = undo ? await restore(parts, session) : undefined;
    let { waiting } = await reviewStaged(parts, session);
    const unknown = named.find((name) => !waiting.some((row) => isNamed(row, name)));
    if (unknown !== undefined)
      throw new UsageError(
        `No change to “${unknown}” is waiting.`,
        `Run “deskhand changes ${session}” to list them.`,
      );
    if (apply || discard) {
      ({ waiting, text: said } = await reviewStaged(parts, session, (row) => {
        const test = apply && row.conflict ? isExactly : isNamed;
        const chosen = named.length > 0 ? named.some((name) => test(row, name)) : discard || !row.conflict;
        return chosen ? (apply ? 'apply' : 'discard') : undefined;
      }));
    }

    const { rows } = await describeRows(waiting, { secrets }, Infinity);
    const applied = said === undefined ? (await changedFiles(parts.paths, session, Infinity)).files : [];
    if (json) {
      for (const file of applied) printJson({ session, state: 'applied', ...file, path: redact(file.path) });
      for (const row of rows) printJson({ session, state: 'staged', ...row });
    } else {
      if (said) print(said);
      if (applied.length > 0) print(`Changed in ${(await parts.store.summary(session)).workFolder}:`);
      for (const { change, path } of applied) print(`  ${change.padEnd(8)}${showInvisible(redact(path))}`);
      if (rows.length > 0) {
        print(`Not applied:\n${changesText({ rows, more: 0 })}`);
        print(
          `Go on with “deskhand changes ${session} --apply” or “--discard”. A conflict is applied only by its path.`,
        );
      } else if (!said && applied.length === 0) print('The session has changed no files.');
    }
    return apply && rows.length > 0 ? EXIT.limit : EXIT.done;
  });
}

export function deleteSession(given: string, { discard }: Pick<Flags, 'discard'>): Promise<void> {
  return withSession(given, async (parts, session) => {
    const review = reviewStaged(parts, session, discard ? () => 'discard' : undefined);
    const { waiting = [], setAside } = (await (discard ? review.catch(() => undefined) : review)) ?? {};
    if (waiting.length > 0) {
      throw new Failure(
        `That session has ${counted(waiting.length, 'change')} that you have not applied.`,
        `Look with “deskhand changes ${session}”, or add --discard.`,
      );
    }
    await deleteSessions({ ...parts, rules: openRuleBook(parts.store) }, [session]);
    if (setAside) print(`What you had saved yourself is in ${setAside}.`);
    print(`Deleted session ${session}. The files in its work folder stay.`);
  });
}
