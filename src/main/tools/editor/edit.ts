import { posix } from 'node:path';
import type { Description } from '../../../shared/actions/actions.ts';
import type { Effect } from '../../../shared/actions/effects.ts';
import { Failure } from '../../../shared/problem.ts';
import { counted, shorten } from '../../../shared/text.ts';
import { fileFault } from '../../files/faults.ts';
import type { Files } from '../../files/files.ts';
import { spelled } from '../../files/names.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';
import type { Action, ActionResult } from '../tool.ts';
import { contentOrNull, MAX_TEXT_BYTES } from './content.ts';
import { type Diff, unifiedDiff } from './diff.ts';
import { readText, type TextFile, textIn } from './encoding.ts';
import { linesOf } from './lines.ts';
import { locate } from './locate.ts';
import { type Shown, show, unmask } from './masks.ts';
import { rewrite, type Splice } from './rewrite.ts';
import { formatNote, numbered } from './view.ts';

type Operation = Extract<Effect, { type: 'file' }>['operation'];
/** Null stands for no file. */
type Content = Uint8Array | null;

const SNIPPET_CONTEXT = 2;
const SNIPPET_LIMIT = 2000;
const VERBS: Record<Operation | 'write', string> = {
  read: 'View',
  create: 'Create',
  edit: 'Edit',
  overwrite: 'Replace',
  write: 'Write',
  undo: 'Undo the last edit to',
};

export interface Place {
  files: Files;
  secrets: SecretSet;
  /** Whether the model may learn about this file's content before the action has been judged. */
  isOpen(realPath: string): boolean;
}

/** An `overwrite` of a file that does not exist is a `create`. */
export type Change = { path: string } & (
  | { operation: 'create' | 'edit' | 'overwrite'; splice(shown: string, file: TextFile): Splice }
  | { operation: 'undo'; restore(current: Content, realPath: string): Promise<Content> }
);

/** A path as its folders spell it, and with every link resolved. */
export interface Found {
  path: string;
  realPath: string;
}

interface Version {
  bytes: Uint8Array;
  file: TextFile;
  shown: Shown;
}

interface Plan extends Diff {
  before: Version | null;
  after: Version | null;
  spread?: string[];
  verbatim?: string[];
}

export function titleOf(operation: keyof typeof VERBS, path: string): string {
  return `${VERBS[operation]} ${shorten(posix.basename(path) || path, 60)}`;
}

export function describeFile(
  operation: Operation,
  { path, realPath }: Found,
  secrets: string[] = [],
): Description {
  return {
    kind: 'files',
    title: titleOf(operation, spelled(path)),
    summary: `${VERBS[operation]} ${spelled(path)}${realPath === path ? '' : ` (which is ${spelled(realPath)})`}`,
    place: spelled(posix.dirname(realPath)),
    effect: { type: 'file', operation, path, realPath, ...(secrets.length > 0 && { secrets }) },
  };
}

export async function find(files: Files, given: string, signal: AbortSignal): Promise<Found> {
  const path = await locate(files, given, signal);
  return { path, realPath: await files.resolve(path, signal) };
}

export async function moved(
  files: Files,
  { path, realPath }: Found,
  signal: AbortSignal,
): Promise<string | null> {
  const now = await files.resolve(path, signal);
  return now === realPath ? null : `${spelled(path)} now leads to ${spelled(now)}.`;
}

async function makePlan(
  { files, secrets }: Place,
  change: Change,
  realPath: string,
  signal: AbortSignal,
): Promise<Plan> {
  const { path, operation } = change;
  const version = (bytes: Uint8Array, file: TextFile): Version => ({
    bytes,
    file,
    shown: show(file.text, secrets),
  });
  const read = async (bytes: Content) => bytes && version(bytes, await readText(bytes, path, secrets));
  if (operation === 'create' && (await files.stat(realPath, signal))) {
    throw new Failure(
      `${path} already exists.`,
      'Use str_replace to change it, or write_file to replace it.',
    );
  }
  const content = await contentOrNull(files, realPath, signal);
  if (!content && operation === 'edit') throw fileFault(path, 'ENOENT');
  const before = await read(content);
  const planned = (after: Version | null): Plan => ({
    before,
    after,
    ...unifiedDiff(spelled(realPath), before?.shown ?? null, after?.shown ?? null),
  });
  if (change.operation === 'undo') return planned(await read(await change.restore(content, realPath)));

  const { file, shown } = before ?? version(Buffer.of(), textIn(Buffer.of(), 'UTF-8', path));
  const { splice, ...marks } = unmask(shown, change.splice(shown.text, file), secrets, path);
  const bytes = file.encode(rewrite(file.text, splice));
  if (bytes.length > MAX_TEXT_BYTES) {
    throw new Failure(
      `${path} would be larger than ${MAX_TEXT_BYTES / 2 ** 20} MB.`,
      'Use the shell for it.',
    );
  }
  return { ...planned(version(bytes, textIn(bytes, file.encoding, path))), ...marks };
}

/** Works the change out while describing it, and later writes exactly that or nothing. */
export function editAction(place: Place, change: Change): Action {
  const { files, isOpen } = place;
  const { path } = change;
  let described: { found: Found; plan: Plan | Failure } | undefined;

  async function prepare(signal: AbortSignal): Promise<NonNullable<typeof described>> {
    const found = await find(files, path, signal);
    const plan = await makePlan(place, change, found.realPath, signal).catch((error: unknown) => {
      // “No match” says something about the content, so for a file that may be off limits it waits for the verdict.
      if (error instanceof Failure && !signal.aborted && !isOpen(found.realPath)) return error;
      throw error;
    });
    described = { found, plan };
    return described;
  }

  async function recheck(signal: AbortSignal): Promise<string | null> {
    if (!described) return null;
    const { found, plan } = described;
    const elsewhere = await moved(files, found, signal);
    if (elsewhere || plan instanceof Failure) return elsewhere;
    const now = await contentOrNull(files, found.realPath, signal);
    return same(now, plan.before?.bytes ?? null) ? null : `${path} has changed since this edit was proposed.`;
  }

  return {
    title: titleOf(change.operation === 'overwrite' ? 'write' : change.operation, path),
    async describe(signal) {
      const { found, plan } = await prepare(signal);
      if (plan instanceof Failure) return describeFile(change.operation, found);
      const operation = change.operation === 'overwrite' && !plan.before ? 'create' : change.operation;
      return { ...describeFile(operation, found, plan.spread), diff: plan.diff, subject: plan.above };
    },
    recheck,
    async run(context) {
      const { found, plan } = described ?? (await prepare(context.signal));
      if (plan instanceof Failure) throw plan;
      const { realPath } = found;
      const { diff, added, removed } = plan;
      const [before, after] = [plan.before?.bytes ?? null, plan.after?.bytes ?? null];
      // Both are stored first, so that a full disk cannot leave an edit that has no undo.
      const kept = {
        before: before && (await context.keep(before)),
        after: after && (await context.keep(after)),
      };
      const stale = await recheck(context.signal);
      if (stale) throw new Failure(stale, 'View it and try again.');
      context.signal.throwIfAborted();
      if (!after) await files.remove(realPath);
      else if (!before) await files.create(realPath, after);
      else if (!same(before, after)) await files.write(realPath, after);
      else return { content: [`${path} already has that content.`] };
      return {
        content: [report(change, plan) + marksReport(plan)],
        view: { type: 'edit', path: spelled(realPath), diff, added, removed, ...kept },
      } satisfies ActionResult;
    },
  };
}

function same(a: Content, b: Content): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

function report({ path, operation }: Change, { before, after, span }: Plan): string {
  if (!after) return `Removed ${path}, which the undone edit had created.`;
  if (operation === 'undo') return `Undid the last edit to ${path}.`;
  const lines = linesOf(after.shown.text);
  if (operation !== 'edit') {
    return `${before ? 'Replaced' : 'Created'} ${path} (${counted(lines.length, 'line')}).${before ? formatNote(after.file) : ''}`;
  }
  const around = [Math.max(1, span[0] - SNIPPET_CONTEXT), span[1] + SNIPPET_CONTEXT] as const;
  return `Edited ${path}:\n${numbered(lines, around, SNIPPET_LIMIT)}`;
}

function marksReport({ spread = [], verbatim = [] }: Plan): string {
  const filled = spread.length > 0 ? `\n[The file has the real value of ${spread.join(', ')}.]` : '';
  return verbatim.length > 0
    ? `${filled}\n[Written as plain text, with no value filled in: ${verbatim.join(', ')}.]`
    : filled;
}
