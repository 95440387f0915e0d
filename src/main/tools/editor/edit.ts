import { posix } from 'node:path';
import type { Description } from '../../../shared/actions.ts';
import type { Effect } from '../../../shared/effects.ts';
import { Failure } from '../../../shared/problem.ts';
import { counted, shorten } from '../../../shared/words.ts';
import type { Files } from '../../desktop/files/files.ts';
import type { Action, ActionResult, RunContext } from '../tool.ts';
import { contentOrNull, MAX_TEXT_BYTES } from './content.ts';
import { type Diff, unifiedDiff } from './diff.ts';
import { decodeText } from './encoding.ts';
import { linesOf } from './lines.ts';
import { hashOrNull } from './undo.ts';
import { formatNote, numbered } from './view.ts';

type Operation = Extract<Effect, { type: 'file' }>['operation'];
/** Null stands for no file. */
type Content = Uint8Array | null;

const SNIPPET_CONTEXT = 2;
const SNIPPET_LIMIT = 2000;
const VERBS: Record<Operation, string> = {
  read: 'View',
  create: 'Create',
  edit: 'Edit',
  overwrite: 'Replace',
  undo: 'Undo the last edit to',
};

export interface Place {
  files: Files;
  /** Whether the model may learn about this file's content before the action has been judged. */
  isOpen(realPath: string): boolean;
}

export interface Change {
  path: string;
  /** An `overwrite` of a file that does not exist is a `create`. */
  operation: Exclude<Operation, 'read'>;
  apply(before: Content, realPath: string): Content | Promise<Content>;
}

interface Plan extends Diff {
  before: Content;
  after: Content;
}

export function titleOf(operation: Operation, path: string): string {
  return `${VERBS[operation]} ${shorten(posix.basename(path) || path, 60)}`;
}

export function describeFile(operation: Operation, path: string, realPath: string): Description {
  return {
    kind: 'files',
    title: titleOf(operation, path),
    summary: `${VERBS[operation]} ${path}${realPath === path ? '' : ` (which is ${realPath})`}`,
    place: posix.dirname(realPath),
    effect: { type: 'file', operation, path, realPath },
  };
}

export async function moved(
  files: Files,
  path: string,
  realPath: string,
  signal: AbortSignal,
): Promise<string | null> {
  const now = await files.resolve(path, signal);
  return now === realPath ? null : `${path} now leads to ${now}.`;
}

/** Works the change out while describing it, and later writes exactly that or nothing. */
export function editAction({ files, isOpen }: Place, change: Change): Action {
  const { path } = change;
  let described: { realPath: string; plan: Plan | Failure } | undefined;

  async function makePlan(realPath: string, signal: AbortSignal): Promise<Plan> {
    if (change.operation === 'create' && (await files.stat(realPath, signal))) {
      throw new Failure(
        `${path} already exists.`,
        'Use str_replace to change it, or write_file to replace it.',
      );
    }
    const before = await contentOrNull(files, realPath, signal);
    const after = await change.apply(before, realPath);
    if (after && after.length > MAX_TEXT_BYTES) {
      throw new Failure(
        `${path} would be larger than ${MAX_TEXT_BYTES / 2 ** 20} MB.`,
        'Use the shell for it.',
      );
    }
    const text = (content: Content): string | null => content && decodeText(content, path).text;
    return { before, after, ...unifiedDiff(realPath, text(before), text(after)) };
  }

  async function prepare(signal: AbortSignal): Promise<NonNullable<typeof described>> {
    const realPath = await files.resolve(path, signal);
    const plan = await makePlan(realPath, signal).catch((error: unknown) => {
      // “No match” says something about the content, so for a file that may be off limits it waits for the verdict.
      if (error instanceof Failure && !signal.aborted && !isOpen(realPath)) return error;
      throw error;
    });
    described = { realPath, plan };
    return described;
  }

  async function recheck(signal: AbortSignal): Promise<string | null> {
    if (!described) return null;
    const { realPath, plan } = described;
    const elsewhere = await moved(files, path, realPath, signal);
    if (elsewhere || plan instanceof Failure) return elsewhere;
    const now = await contentOrNull(files, realPath, signal);
    return hashOrNull(now) === hashOrNull(plan.before)
      ? null
      : `${path} has changed since this edit was proposed.`;
  }

  return {
    title: titleOf(change.operation, path).replace(/^Replace/, 'Write'),
    async describe(signal) {
      const { realPath, plan } = await prepare(signal);
      if (plan instanceof Failure) return describeFile(change.operation, path, realPath);
      const operation = change.operation === 'overwrite' && !plan.before ? 'create' : change.operation;
      return { ...describeFile(operation, path, realPath), diff: plan.diff };
    },
    recheck,
    async run(context) {
      const { realPath, plan } = described ?? (await prepare(context.signal));
      if (plan instanceof Failure) throw plan;
      const { before, after, diff, added, removed } = plan;
      // Both are stored first, so that a full disk cannot leave an edit that has no undo.
      const kept = {
        before: before && (await context.keep(before)),
        after: after && (await context.keep(after)),
      };
      const links = before ? ((await files.stat(realPath, context.signal))?.hardLinks ?? 1) : 1;
      const stale = await recheck(context.signal);
      if (stale) throw new Failure(stale, 'View it and try again.');
      context.signal.throwIfAborted();
      if (!after) await files.remove(realPath);
      else if (!before) await files.create(realPath, after);
      else if (kept.before !== kept.after) await files.write(realPath, after);
      else return { content: [`${path} already has that content.`] };
      const note = links > 1 ? '\n[Its other hard links keep the old content.]' : '';
      return {
        content: [report(change, plan, context) + note],
        view: { type: 'edit', path: realPath, diff: context.redact(diff), added, removed, ...kept },
      } satisfies ActionResult;
    },
  };
}

function report({ path, operation }: Change, { before, after, span }: Plan, { redact }: RunContext): string {
  if (!after) return `Removed ${path}, which the undone edit had created.`;
  if (operation === 'undo') return `Undid the last edit to ${path}.`;
  const file = decodeText(after, path);
  const lines = linesOf(redact(file.text));
  if (operation !== 'edit') {
    return `${before ? 'Replaced' : 'Created'} ${path} (${counted(lines.length, 'line')}).${before ? formatNote(file) : ''}`;
  }
  const around = [Math.max(1, span[0] - SNIPPET_CONTEXT), span[1] + SNIPPET_CONTEXT] as const;
  return `Edited ${path}:\n${numbered(lines, around, SNIPPET_LIMIT)}`;
}
