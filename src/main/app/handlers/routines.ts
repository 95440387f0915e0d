import { join } from 'node:path';
import { app, dialog, powerMonitor } from 'electron';
import type { Handlers } from '../../../shared/ipc/call.ts';
import type { routineCalls } from '../../../shared/ipc/routines.ts';
import { Failure } from '../../../shared/problem.ts';
import { ROUTINE_EXTENSION } from '../../../shared/routines/routines.ts';
import { isLive } from '../../../shared/sessions/summary.ts';
import { lastChoices, noteChoices } from '../../routines/last-choices.ts';
import { SYSTEM_CLOCK } from '../../schedules/clock.ts';
import { Scheduler, taskOf } from '../../schedules/scheduler.ts';
import type { PanelContext } from '../context.ts';
import { notifyOfSchedules } from '../notifications/schedule-faults.ts';
import { RoutineCards } from '../routine-cards.ts';

const FILTERS = [{ name: 'Deskhand routine', extensions: ['json'] }];

function startScheduler(context: PanelContext): Scheduler {
  const { core, queue, publish, log, quitting } = context;
  const notify = notifyOfSchedules(context);
  const scheduler = new Scheduler({
    ...core,
    queue,
    clock: SYSTEM_CLOCK,
    onChange(state) {
      publish('schedules', state);
      notify(state);
    },
    onFault: (error) => log.error('Schedules', error),
  });
  powerMonitor.on('resume', () => void scheduler.check());
  quitting.addEventListener('abort', () => void scheduler.close());
  void scheduler.check();
  return scheduler;
}

export function routineHandlers(context: PanelContext): Handlers<typeof routineCalls> {
  const { core, queue, window, pictures } = context;
  const { routines, store } = core;
  const scheduler = startScheduler(context);
  const cards = new RoutineCards(context);

  return {
    async listRoutines() {
      const [saved, choices] = await Promise.all([routines.list(), lastChoices(store)]);
      return [...saved.map((routine) => ({ ...routine, last: choices.get(routine.id) })), routines.sample()];
    },
    draftRoutine: ({ session }) => routines.draftFrom(session),
    refineRoutine: (draft) => routines.refine(draft),
    draftRoutineUpdate: async ({ session }) => (await routines.updateFrom(session)) ?? null,
    async importRoutine() {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title: 'Import a routine',
        filters: FILTERS,
        properties: ['openFile'],
      });
      return filePaths[0] ? routines.importFile(filePaths[0]) : null;
    },
    async saveRoutine(draft) {
      const saved = await routines.save(draft);
      // Its schedules show its name.
      await scheduler.check();
      return saved;
    },
    async removeRoutine({ id }) {
      await scheduler.remove(({ work }) => 'routine' in work && work.routine === id);
      await routines.remove(id);
    },
    async exportRoutine({ id }) {
      const name = (await routines.get(id)).name.replaceAll('/', '-').slice(0, 60).toWellFormed();
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        title: 'Export the routine',
        defaultPath: join(app.getPath('documents'), `${name}${ROUTINE_EXTENSION}`),
        filters: FILTERS,
        properties: ['showOverwriteConfirmation'],
      });
      if (canceled || !filePath) return null;
      await routines.exportFile(id, filePath);
      return filePath;
    },
    async lendRoutinePicture({ id, picture }) {
      const bytes = (await routines.pictures(id)).get(picture.hash);
      if (bytes) pictures.lend({ ...picture, bytes });
    },
    async runRoutine(replay) {
      const { text, options } = await taskOf(routines, replay);
      await noteChoices(store, replay);
      return queue.add(text, options);
    },
    async handReplayOver({ session }) {
      const { status, options } = await store.summary(session);
      if (!options.routine || isLive(status)) throw new Failure('This is not a replay that has stopped.');
      const routine = { ...options.routine, useModel: true };
      await store.append(session, [{ type: 'options_changed', options: { ...options, routine } }]);
      // With no words, the replay would first wait for its target all over again.
      await queue.followUp(session, 'Take over from here.');
    },

    getRoutineCard: async ({ values, ...question }) =>
      (await routines.approvals.cardFor({ ...question, rows: [values] })) ?? null,
    routineWouldAsk: ({ values, ...question }) =>
      routines.approvals.wouldAsk({ ...question, rows: [values] }),
    showRoutineCard: ({ id, next }) => cards.show(id, next),
    hideRoutineCard: ({ id }) => cards.hide(id),
    approveRoutine: (answer) => cards.approve(answer),
    listRoutineApprovals: () => routines.approvals.list(),
    revokeRoutineApproval: ({ id }) => routines.approvals.revoke(id),

    getSchedules: () => scheduler.state(),
    async addSchedule({ when, work }) {
      if ('routine' in work) await noteChoices(store, work);
      return scheduler.add(when, work);
    },
    reschedule: ({ id, when }) => scheduler.setWhen(id, when),
    setScheduleFiles: ({ id, files }) => scheduler.setFiles(id, files),
    setScheduleValues: ({ id, values, files }) => scheduler.setValues(id, values, files),
    settleHeldFiles: ({ id, run }) => scheduler.settleHeld(id, run),
    pauseSchedule: ({ id, paused }) => scheduler.setPaused(id, paused),
    removeSchedule: ({ id }) => scheduler.remove((schedule) => schedule.id === id),
    runScheduleNow: ({ id }) => scheduler.runNow(id),
  };
}
