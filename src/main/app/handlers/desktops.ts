import { mkdir } from 'node:fs/promises';
import { type BrowserWindow, shell } from 'electron';
import type { Handlers } from '../../../shared/ipc/call.ts';
import type { DesktopEntry, desktopCalls } from '../../../shared/ipc/desktops.ts';
import { Failure } from '../../../shared/problem.ts';
import { unsavedWords } from '../../../shared/wording/desktops.ts';
import { personsFolder } from '../../desktop/private/homes.ts';
import { checkSandbox, desktopKey, findApps } from '../../desktop/private/private-desktops.ts';
import { canRestore, resolveWorkFile } from '../../files/work/work-folder.ts';
import { listChanges } from '../../history/file-changes.ts';
import { pauseOnInput } from '../../queue/pause-on-input.ts';
import { inTurn, sleep } from '../../util/waiting.ts';
import type { PanelContext } from '../context.ts';
import { Views } from '../desktops/views.ts';
import { addFiles, assertNotLaunched, replace } from '../desktops/work-files.ts';
import { notifyOfUnsavedWork } from '../notifications/unsaved-work.ts';
import { liveUrl, serveLivePictures } from '../protocols.ts';
import { steeringFor } from '../steering.ts';

/** The system's opener may not return until the program that it started has ended. */
const OPENER_MS = 2000;
/** Handing back waits this long for a paste that is still being typed. */
const HAND_BACK_MS = 5000;

/** Gives a function that waits while the window is hidden or minimised. */
function visibility(window: BrowserWindow): () => Promise<void> {
  let shown = Promise.withResolvers<void>();
  function wake(): void {
    shown.resolve();
    shown = Promise.withResolvers();
  }
  window.on('show', wake).on('restore', wake).on('focus', wake);
  return async () => {
    while (!window.isDestroyed() && (!window.isVisible() || window.isMinimized())) await shown.promise;
  };
}

function openViews({ core, feed, window, quitting }: PanelContext): Views {
  const views = new Views(core, liveUrl);
  const closeAll = (): void => void views.closeAll();
  serveLivePictures((name) => views.picture(name));
  feed.listen(() => views.review());
  core.desktops.private.onChange(() => views.review());
  window.on('blur', () => void views.letGo());
  window.webContents.on('did-navigate', closeAll).on('render-process-gone', closeAll);
  quitting.addEventListener('abort', closeAll);
  return views;
}

// Loaded on first use, to keep the window's start quick.
const ended = () => import('../../history/staged-work.ts');
const staged = () => import('../desktops/staged-files.ts');

async function openFile(file: string): Promise<void> {
  await assertNotLaunched(file);
  const fault = await Promise.race([shell.openPath(file), sleep(OPENER_MS)]);
  if (fault) throw new Failure(`${file} could not be opened (${fault}).`, 'Open it from a file manager.');
}

export function desktopHandlers(context: PanelContext): Handlers<typeof desktopCalls> {
  const { core, window, publish, quitting } = context;
  const { paths, runner } = core;
  const desktops = core.desktops.private;
  const views = openViews(context);
  const untilShown = visibility(window);
  const oneDrop = inTurn();
  const throwaway = desktopKey({}, '');
  const listDesktops = (): DesktopEntry[] =>
    desktops.list().map(({ key, name, address, usedBy, unsaved }) => ({
      key,
      name,
      session: name === undefined ? key.slice(throwaway.length) : undefined,
      display: address?.display,
      usedBy,
      unsaved,
    }));
  desktops.onChange(() => publish('desktops', listDesktops()));
  notifyOfUnsavedWork(context);
  runner.onStart((running) => void pauseOnInput(running));

  return {
    openView: (source) => views.open(source),
    nextFrame: ({ view }) => untilShown().then(() => views.next(view)),
    closeView: ({ view }) => views.close(view),
    relayInput: ({ view, input }) => views.relay(view, input),
    async takeOver({ session }) {
      const steering = await steeringFor(core, session);
      if (!steering) throw new Failure('This task is not running here, so it cannot be taken over.');
      await steering.takeOver();
      await views.checkTakeOver(session);
    },
    isTakenOver: ({ session }) => views.checkTakeOver(session),
    async handBack({ session }) {
      await Promise.race([views.letGo(session), sleep(HAND_BACK_MS)]);
      await (await steeringFor(core, session))?.handBack();
      await views.checkTakeOver(session);
      views.review();
    },

    listDesktops,
    checkDesktops: async () => ({
      sandbox: await checkSandbox(),
      apps: findApps().problems,
    }),
    async openDesktop(given) {
      const spec = desktops.resolve(given);
      const key = desktopKey(spec, '');
      // It keeps the folder and the network of its last task, which its windows may need.
      if (desktops.list().some((desktop) => desktop.key === key && desktop.open)) return key;
      const folder = personsFolder(paths.work, spec.name);
      await mkdir(folder, { recursive: true });
      return (await desktops.openForPerson(spec, folder, quitting)).key;
    },
    async closeDesktop({ key, force }) {
      if (desktops.list().some((desktop) => desktop.key === key && desktop.usedBy))
        throw new Failure('A task is using that desktop.', 'Stop the task first.');
      const unsaved = force ? await desktops.close(key) : await desktops.closeUnlessUnsaved(key);
      return unsaved?.length ? { warning: unsavedWords(unsaved) } : { done: 'The desktop is closed.' };
    },
    removeDesktop: ({ name }) => desktops.remove(name),

    addWorkFiles: ({ session, files }) => oneDrop(() => addFiles(core, session, files)),
    listChanges: ({ session }) => listChanges(core, session),
    stagedChanges: ({ session }) => staged().then((m) => m.stagedChanges(core, session)),
    settleChanges: ({ session, action, ids }) =>
      staged().then((m) => m.settleChanges(core, session, action, ids)),
    openStagedFile: async ({ session, id }) =>
      openFile(await (await staged()).copyOfStaged(core, session, id)),
    openWorkFile: async ({ session, path }) => openFile(await resolveWorkFile(paths, session, path)),
    showWorkFile: async ({ session, path }) =>
      shell.showItemInFolder(await resolveWorkFile(paths, session, path)),
    replaceOriginal: ({ session, path, force }) => replace(core, session, path, force),
    canRestore: ({ session }) => canRestore(paths, session),
    restoreWorkFolder: ({ session }) => ended().then(({ restore }) => restore(core, session)),
    async undoEdit({ session, step, force }) {
      // Loaded on first use, to keep the window's start quick.
      const { undoStep } = await import('../desktops/undo.ts');
      return undoStep(core, session, step, force);
    },
  };
}
