import { basename, join } from 'node:path';
import type { Attempt } from '../../../shared/ipc/desktops.ts';
import { Failure } from '../../../shared/problem.ts';
import { secretNamesIn } from '../../../shared/secrets.ts';
import { type TaskOptions, toolPlaceFor } from '../../../shared/tasks/tasks.ts';
import type { Core } from '../../core.ts';
import { desktopKey } from '../../desktop/private/private-desktops.ts';
import type { Files } from '../../files/files.ts';
import { localFiles } from '../../files/local.ts';
import { unspelled } from '../../files/names.ts';
import { settle } from '../../files/staging/settle.ts';
import { filesThrough } from '../../files/through-programs.ts';
import { areasOf, homeArea } from '../../files/work/records.ts';
import { readable } from '../../files/work/tree.ts';
import { replacedOriginals, resolveWorkFile } from '../../files/work/work-folder.ts';
import { prefixedPrograms } from '../../programs/prefixed.ts';
import { INSIDE } from '../../sandbox/sandbox.ts';
import { readSettings } from '../../store/settings.ts';
import { undoEdit } from '../../tools/editor/undo.ts';
import { isInside } from '../../util/paths.ts';
import { confinedFiles } from './confined-files.ts';
import { assertNotElsewhere, recordChange } from './persons-changes.ts';

const OPENING_MS = 60_000;

type Parts = Pick<Core, 'paths' | 'store' | 'runner' | 'desktops' | 'secrets'>;

interface Edit {
  session: string;
  path: string;
  /** Whether the edit made the file. */
  made: boolean;
  /** As they were when the edit was made. */
  options: TaskOptions;
}

interface Access {
  files: Files;
  /** The file's path for `files`, where that is another than the edit's. */
  path?: string;
  close?(): Promise<unknown>;
}

async function findEdit({ store }: Parts, session: string, step: number): Promise<Edit> {
  let options: TaskOptions | undefined;
  const types = ['session_started', 'options_changed', 'step_finished'] as const;
  for (const event of await store.events(session, { types })) {
    if (event.type !== 'step_finished') options = 'options' in event ? event.options : options;
    else if (options && event.step === step && event.view?.type === 'edit')
      return { session, options, path: event.view.path, made: event.view.before === null };
  }
  throw new Failure(`Step ${step} did not edit a file.`, 'Choose a step that shows a change.');
}

/** The files as the edit saw them. A sandbox's paths mean something else out here, and its links lead anywhere. */
async function reach(parts: Parts, { session, path, options }: Edit): Promise<Access> {
  const { paths, store, runner, desktops } = parts;
  const spec = options.desktop;
  const running = runner.get(session)?.desktop;
  if (spec.type === 'display') {
    if (running?.files) return { files: running.files };
    const place = toolPlaceFor(options, (await readSettings(store)).toolPlaces);
    if (place.type === 'here') return { files: localFiles() };
    if (place.type === 'off')
      throw new Failure(`Files are turned off for display ${spec.display}.`, 'Turn them on in Settings.');
    const { programs } = await prefixedPrograms(place.prefix, { display: spec.display });
    return { files: filesThrough(programs), close: () => programs.close() };
  }
  if (!spec.sandbox) return { files: localFiles() };
  const inWork = isInside(path, (await store.summary(session)).workFolder);
  if (running?.files && running.reach.sandboxed && (running.stage || !inWork))
    return { files: running.files };
  const staging = { paths, session, secrets: await parts.secrets.load() };
  const home =
    spec.name !== undefined &&
    isInside(path, INSIDE.home) &&
    homeArea(paths.data, session, spec.name.normalize());
  const earlier = areasOf(paths.data, session).find(({ carried, root }) => carried && isInside(path, root));
  const other = earlier ?? home;
  if (inWork || other) {
    const root = !inWork && other ? other.root : await resolveWorkFile(paths, session, '.');
    const real = inWork || earlier ? path : root + path.slice(INSIDE.home.length);
    if (
      (await settle(staging)).waiting.some((row) => isInside(real, join(row.area.root, readable(row.path))))
    )
      throw new Failure(
        'That edit has not been applied, so your file is as it was.',
        'Discard the change to be rid of it.',
      );
    return { files: confinedFiles(root), path: real };
  }
  if (!desktops.private.list().some((one) => one.key === desktopKey(spec, session) && one.open))
    throw new Failure(
      `${path} went with the private desktop when that closed.`,
      'There is nothing left to undo.',
    );
  const task = { session, staging, workFolder: await resolveWorkFile(paths, session, '.') };
  const { programs, release } = await desktops.private.acquire(spec, task, AbortSignal.timeout(OPENING_MS));
  if (programs) return { files: filesThrough(programs), close: release };
  await release();
  throw new Failure('The private desktop cannot run programs.', 'Run “deskhand doctor”.');
}

/** The person's Undo of one edit, whether or not its session is running. */
export async function undoStep(parts: Parts, session: string, step: number, force = false): Promise<Attempt> {
  await assertNotElsewhere(parts, session);
  const edit = await findEdit(parts, session, step);
  const masked = secretNamesIn(edit.path).length > 0;
  const path = unspelled(masked ? (await parts.secrets.load()).reveal(edit.path) : edit.path);
  const { files, close, path: real = path } = await reach(parts, { ...edit, path });
  const result = await undoEdit({ store: parts.store, files, session, step, force, path: real }).finally(
    close,
  );
  const name = basename(edit.path);
  if (result === 'changed')
    return { warning: `${name} has changed since this edit. Undoing it loses those later changes too.` };

  const state = edit.made ? 'is removed' : 'is as it was before the edit';
  const original = replacedOriginals(parts.paths, session).get(path);
  const text = original
    ? `The work folder’s copy of ${name} ${state}. Undo did not touch ${original}, which you had replaced. Its backup is beside it.`
    : `${name} ${state}.`;
  const told = original ? ' To put this version there, choose “Replace original” again.' : '';
  await recordChange(parts, session, {
    text: `You undid step ${step}. ${text}`,
    forClaude: `I undid one of your edits to ${JSON.stringify(edit.path)}. The file ${state}, so look again before you rely on it.`,
  });
  return { done: text + told };
}
