import type { ResultView } from '../../../shared/actions/actions.ts';
import { Failure } from '../../../shared/problem.ts';
import type { Files } from '../../files/files.ts';
import { unspelled } from '../../files/names.ts';
import { bytesOfCopy } from '../../secrets/sealed-copies.ts';
import { hashOf } from '../../store/blob-files.ts';
import type { Store } from '../../store/store.ts';
import { contentOrNull, MAX_TEXT_BYTES } from './content.ts';

export type EditView = Extract<ResultView, { type: 'edit' }>;

interface Edit {
  step: number;
  view: EditView;
  undone: boolean;
  /** Set when the step was undo_edit: the edit that it reverted. */
  reverted?: Edit | undefined;
}

/** The session's edits in order, each with whether the model or the person has undone it. */
async function editsOf(store: Store, session: string): Promise<Edit[]> {
  const edits: Edit[] = [];
  const undoSteps = new Set<number>();
  for (const event of await store.events(session, {
    types: ['step_proposed', 'step_finished', 'edit_undone'],
  })) {
    if (event.type === 'step_proposed') {
      const { effect } = event.description;
      if (effect.type === 'file' && effect.operation === 'undo') undoSteps.add(event.step);
    } else if (event.type === 'step_finished' && event.view?.type === 'edit') {
      const reverted = undoSteps.has(event.step) ? lastStanding(edits, event.view.path) : undefined;
      if (reverted) reverted.undone = true;
      edits.push({ step: event.step, view: event.view, undone: false, reverted });
    } else if (event.type === 'edit_undone') {
      const edit = edits.find(({ step }) => step === event.step);
      if (edit) edit.undone = true;
      if (edit?.reverted) edit.reverted.undone = false;
    }
  }
  return edits;
}

function lastStanding(edits: Edit[], path: string): Edit | undefined {
  return edits.findLast((edit) => edit.view.path === path && !edit.undone && !edit.reverted);
}

/** The edit that undo_edit would revert. */
export async function lastEdit(
  store: Store,
  session: string,
  realPath: string,
): Promise<EditView | undefined> {
  return lastStanding(await editsOf(store, session), realPath)?.view;
}

function hashOrNull(content: Uint8Array | null): string | null {
  return content && hashOf(content);
}

/** The file as it was before an edit or after it. Null stands for no file. */
export async function contentAt(
  store: Store,
  view: EditView,
  when: 'before' | 'after',
): Promise<Uint8Array | null> {
  const hash = view[when];
  const copy = hash === null ? null : await store.blobs.get(hash);
  if (copy !== undefined) return copy && bytesOfCopy(copy);
  throw new Failure(
    `The earlier content of ${view.path} is no longer stored.`,
    'Change the file back by hand.',
  );
}

/** Whether the content is what the file had then. The hash of an encrypted copy does not tell. */
export async function isAsAt(
  store: Store,
  view: EditView,
  when: 'before' | 'after',
  content: Uint8Array | null,
): Promise<boolean> {
  const hash = hashOrNull(content);
  return hash === view[when] || hash === hashOrNull(await contentAt(store, view, when));
}

export interface UndoRequest {
  store: Store;
  /** The files as the session's desktop sees them. */
  files: Files;
  session: string;
  step: number;
  /** The file's real path. The record's own has a placeholder wherever it holds a secret. */
  path?: string;
  /** Undo it even though the file has changed since. */
  force?: boolean | undefined;
}

/** The person's Undo. It gives 'changed', and touches nothing, when the file is not as the edit left it. */
export async function undoEdit({
  store,
  files,
  session,
  step,
  force,
  path: given,
}: UndoRequest): Promise<'undone' | 'changed'> {
  const edit = (await editsOf(store, session)).find((candidate) => candidate.step === step);
  if (!edit) throw new Failure(`Step ${step} did not edit a file.`, 'Choose a step that shows a change.');
  const path = given ?? unspelled(edit.view.path);
  const now = await files.resolve(path);
  if (now !== path) {
    throw new Failure(
      `${path} is now a link to ${now}, which the edit did not touch.`,
      'Remove the link first.',
    );
  }
  const grown = ((await files.stat(path))?.size ?? 0) > MAX_TEXT_BYTES;
  const current = grown ? undefined : await contentOrNull(files, path);
  const isAs = async (when: 'before' | 'after') =>
    current !== undefined && (await isAsAt(store, edit.view, when, current));
  const already = await isAs('before');
  if (!already) {
    if (!force && !(await isAs('after'))) return 'changed';
    const content = await contentAt(store, edit.view, 'before');
    await (content ? files.write(path, content) : files.remove(path));
  }
  if (!already || !edit.undone) await store.append(session, [{ type: 'edit_undone', step }]);
  return 'undone';
}
