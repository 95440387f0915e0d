import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { type Core, openCore } from '../../src/main/core.ts';
import { newTaskId } from '../../src/main/queue/runner.ts';
import { DEFAULT_SETTINGS } from '../../src/shared/tasks/settings.ts';
import { TaskDefaults } from '../../src/shared/tasks/tasks.ts';
import { type Api, startApi } from './api/index.ts';
import { startDisplay, type TestDisplay, until } from './display.ts';
import { type Recorder, startRecorder } from './recorder.ts';
import { tempFolder } from './temp.ts';

const AT_THE_PANEL = { resumes: true, answersQuestions: true, takesOver: true };

/**
 * Runs tasks in this process, as the panel does. A file shares one display, covered by a recorder;
 * each test gets its own data and stand-in, and fails if the stand-in had to reject a request.
 */
export function withHarness({ env = {} as Record<string, string>, size = '1280x800' } = {}) {
  const harness = {
    display: undefined as unknown as TestDisplay,
    recorder: undefined as unknown as Recorder,
    api: undefined as unknown as Api,
    core: undefined as unknown as Core,
    home: '',

    options(change: any = {}) {
      const { mode = 'never', kinds = {}, ...rest } = change;
      const desktop = { type: 'display', ...harness.display.address };
      return { ...TaskDefaults.parse(DEFAULT_SETTINGS), desktop, approval: { mode, kinds }, ...rest };
    },

    async launch(task: any, attendance = AT_THE_PANEL) {
      const events: any[] = [];
      const live: any[] = [];
      const { run, ended } = await harness.core.runner.start(
        { followUp: false, createdAt: Date.now(), ...task },
        {
          attendance,
          signal: new AbortController().signal,
          onEvent: (event) => events.push(event),
          onLive: (update) => live.push(update),
        },
      );
      const ofType = (type: string) => events.filter((event) => event.type === type);
      return {
        id: task.id as string,
        run,
        controls: run.controls,
        ended,
        events,
        live,
        ofType,
        outcomes: () => ofType('step_finished').map(({ outcome }) => outcome),
        /** Waits for the nth event of a type, counting from 0. */
        event: (type: string, index = 0) =>
          until(() => {
            const found = ofType(type)[index];
            if (!found && ofType('session_ended')[0])
              throw new Error(`No ${type} in ${JSON.stringify(events, null, 1)}`);
            return found;
          }, type),
      };
    },

    /** `change` holds task options, with `mode` and `kinds` for the approval settings. */
    start({ text = 'Do the task', attendance = AT_THE_PANEL, ...change }: any = {}) {
      return harness.launch({ id: newTaskId(), text, options: harness.options(change) }, attendance);
    },

    async finish(change: any = {}) {
      const task = await harness.start(change);
      return { ...task, end: await task.ended };
    },

    async resume(id: string, text = '', change: any = {}) {
      const { options } = await harness.core.store.summary(id);
      return harness.launch({ id, text, options: { ...options, ...change }, followUp: true });
    },

    async restart(more: Record<string, string> = {}) {
      await harness.core?.close();
      harness.core = await openCore({
        env: { DESKHAND_HOME: harness.home, ...harness.api.env, ...env, ...more },
      });
    },
  };

  beforeAll(async () => {
    harness.display = await startDisplay({ wm: false, size });
    harness.recorder = await startRecorder(harness.display);
    await harness.display.run('xdotool', 'set_window', '--class', 'Recorder', harness.recorder.window);
  });
  afterAll(() => harness.display.stop());
  beforeEach(async () => {
    harness.api = await startApi();
    harness.home = tempFolder();
    await Promise.all([harness.restart(), harness.recorder.clear()]);
  });
  afterEach(async () => {
    await harness.core.close();
    await harness.api.stop();
    expect(harness.api.rejections).toEqual([]);
  });
  return harness;
}
