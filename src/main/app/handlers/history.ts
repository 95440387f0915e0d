import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import type { Handlers } from '../../../shared/ipc/call.ts';
import type { historyCalls } from '../../../shared/ipc/history.ts';
import { Failure } from '../../../shared/problem.ts';
import type { ExportFormat } from '../../../shared/sessions/history.ts';
import { titleOf } from '../../../shared/sessions/summary.ts';
import { deleteAllSessions, deleteSessions } from '../../history/deletion.ts';
import { listIfCutOff } from '../../history/file-changes.ts';
import { applyRetention, expiredSessions, keepApplyingRetention } from '../../history/retention.ts';
import { storageUse } from '../../history/storage-use.ts';
import { readLosses } from '../../store/lost-limits.ts';
import type { PanelContext } from '../context.ts';

const SPENDING_DAYS = 30;
const FORMAT_NAMES = { html: 'HTML report', json: 'JSON' };

function fileName(title: string, format: ExportFormat): string {
  const words = title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['Session'];
  return `${[...words.join(' ')].slice(0, 60).join('').trim()}.${format}`;
}

export function historyHandlers(context: PanelContext): Handlers<typeof historyCalls> {
  const { core, queue, window, publish, quitting } = context;
  const { store, secrets, history } = core;
  const deletion = {
    ...core,
    signal: quitting,
    onDeleted(sessions: string[]) {
      publish('sessionsDeleted', sessions);
      // Their queued follow-ups went with them.
      queue.refresh().catch(() => {});
    },
  };
  void keepApplyingRetention(deletion);
  const stopListening = store.listen('loss', () => publish('lossesChanged', null));
  quitting.addEventListener('abort', stopListening);

  return {
    findSessions: (query) => history.findSessions(query),
    async previewDocument(request) {
      // Loaded on first use, to keep the window's start quick.
      const { previewDocument } = await import('../desktops/document-preview.ts');
      return previewDocument(core, request, quitting);
    },
    async getHistoryOverview() {
      const [desktops, spending] = await Promise.all([
        store.desktopsUsed(),
        store.spendingByDay(SPENDING_DAYS),
      ]);
      return { desktops, spending };
    },
    async labelSession({ session, title: typed, pinned }) {
      const title =
        typed === undefined
          ? undefined
          : titleOf((await secrets.load()).redact(typed)) || titleOf((await history.summary(session)).task);
      await store.labelSession(session, { title, pinned });
      publish('events', { events: [], summaries: [await history.summary(session)] });
    },
    async exportSession({ session, format, pictures }) {
      const [known, { title }] = await Promise.all([secrets.load(), history.summary(session)]);
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title: 'Export the session',
        defaultPath: join(app.getPath('documents'), fileName(title, format)),
        filters: [{ name: FORMAT_NAMES[format], extensions: [format] }],
        properties: ['showOverwriteConfirmation'],
      });
      if (canceled || !filePath) return null;
      // Loaded on first use, to keep the window's start quick.
      const { formatOf, writeExport } = await import('../../history/export.ts');
      const file = formatOf(filePath) ? filePath : `${filePath}.${format}`;
      // The dialog asked about replacing only the name that was typed.
      if (file !== filePath && existsSync(file)) {
        throw new Failure(`${file} already exists.`, 'Choose that file to replace it, or give another name.');
      }
      await listIfCutOff(core, session);
      await writeExport(store, known, {
        session,
        file,
        format: formatOf(file) ?? format,
        pictures,
        signal: quitting,
      });
      return file;
    },

    getLosses: () => store.check('documents', 'tasks', 'sessions').then(() => readLosses(store)),
    acknowledgeLosses: ({ ids }) => store.acknowledgeLosses(ids),

    getStorageUse: () => storageUse(store, quitting),
    deleteSession: ({ session }) => deleteSessions(deletion, [session]),
    deleteAllSessions: () => deleteAllSessions(deletion),
    findStoredSecret: async ({ name }) =>
      (await import('../../history/erasing.ts')).findStoredSecret(core, name),
    async eraseStoredSecret({ name }) {
      const left = await (await import('../../history/erasing.ts')).eraseStoredSecret(core, name);
      publish('events', { events: [], summaries: await history.recentSessions() });
      await queue.refresh();
      return left;
    },
    countExpired: async ({ days }) => (await expiredSessions(store, days)).length,
    applyRetention: () => applyRetention(deletion),
  };
}
