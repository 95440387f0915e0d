import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { openCore } from '../../../src/main/core.ts';
import { newTaskId } from '../../../src/main/queue/runner.ts';
import { openTargets } from '../../../src/main/screen/accessibility/targets.ts';
import { quote } from '../../../src/main/util/quote.ts';
import { which } from '../../../src/main/util/which.ts';
import { DEFAULT_SETTINGS } from '../../../src/shared/tasks/settings.ts';
import { TaskDefaults } from '../../../src/shared/tasks/tasks.ts';
import { calls, computer, say, startApi, tool } from '../../support/api/index.ts';
import { chromiumFlags } from '../../support/browsers.ts';
import { startDisplay, until } from '../../support/display.ts';
import { startSite } from '../../support/site.ts';
import { tempFolder } from '../../support/temp.ts';

export type Scene = Awaited<ReturnType<typeof openScene>>;
export type Stage = Awaited<ReturnType<Scene['stage']>>;

/** A core, the stand-in and a site. The `chromium` on the path reaches only that site. */
export async function openScene(env: Record<string, string> = {}) {
  const [api, site] = await Promise.all([startApi(), startSite()]);
  const bin = tempFolder();
  const real = which('chromium', 'chromium-browser', 'google-chrome')!;
  const fence = chromiumFlags(site).filter((flag) => /proxy|resolver|quic/.test(flag));
  writeFileSync(join(bin, 'chromium'), `#!/bin/sh\nexec ${[real, ...fence].map(quote).join(' ')} "$@"\n`, {
    mode: 0o755,
  });
  const path = process.env.PATH;
  process.env.PATH = bin + delimiter + path;
  const core = await openCore({ env: { DESKHAND_HOME: tempFolder(), ...api.env, ...env } });
  const closers: (() => Promise<void>)[] = [];

  /** A display, and the ways to record and replay on it. */
  async function stage(size = '1280x800') {
    const display = await startDisplay({ bus: true, size });
    const targets = await openTargets(display.address);
    closers.push(targets.close, display.stop);
    const options = (change: any = {}) => ({
      ...TaskDefaults.parse(DEFAULT_SETTINGS),
      desktop: { type: 'display', ...display.address },
      approval: { mode: 'never', kinds: {} },
      toolPlace: { type: 'here' },
      workFolder: tempFolder(),
      ...change,
    });

    async function start(task: any) {
      const events: any[] = [];
      const full = { id: newTaskId(), followUp: false, createdAt: Date.now(), ...task };
      const attendance = { resumes: true, answersQuestions: false, takesOver: false };
      const signal = new AbortController().signal;
      const { run, ended } = await core.runner.start(full, {
        attendance,
        signal,
        onEvent: (event) => events.push(event),
      });
      const ofType = (type: string) => events.filter((event) => event.type === type);
      const event = (type: string, index = 0) => until(() => ofType(type)[index], type);
      return {
        id: full.id as string,
        folder: task.options.workFolder as string,
        run,
        ended,
        events,
        ofType,
        event,
      };
    }

    async function launch(
      name: string,
      { values = {}, useModel = false, waitSeconds = 30, batch, byTask, ...change }: any = {},
    ) {
      return start(
        await core.routines.taskFor(name, values, {
          options: options(change),
          useModel,
          waitSeconds,
          batch,
          byTask,
        }),
      );
    }

    /** Waits for a control, and gives its middle. */
    async function spot(program: string, role: string, name: string, nth = 0) {
      const query = { program, role, named: (found: string) => found === name };
      const look = async () =>
        (await targets.find(query, new AbortController().signal)).controls[nth]?.bounds;
      const { x, y, width, height } = (await until(look, `${role} ${name}`, 30_000))!;
      return [Math.round(x + width / 2), Math.round(y + height / 2)];
    }

    return {
      display,
      targets,
      spot,
      options,
      launch,
      /** A turn that clicks a control, as a model that had seen it would. */
      click:
        (program: string, role: string, name: string, { action = 'left_click', nth = 0 } = {}) =>
        async () =>
          calls(computer(action, { coordinate: await spot(program, role, name, nth) })),
      /** Runs a task through the real loop, and gives its draft. */
      async record(text: string, turns: any[], change: any = {}) {
        api.script(...turns, say('Done'));
        const task = await start({ text, options: options(change) });
        const end = await task.ended;
        if (end.status !== 'done') throw new Error(`The recording failed: ${end.answer}`);
        return core.routines.draftFrom(task.id);
      },
      async replay(name: string, change: any = {}) {
        const task = await launch(name, change);
        return { ...task, end: await task.ended };
      },
      async resume(id: string, text = '') {
        const task = await start({
          id,
          text,
          followUp: true,
          options: (await core.store.summary(id)).options,
        });
        return { ...task, end: await task.ended };
      },
    };
  }

  /** A turn that acts on the control that the page's text lists with these words on its line. */
  const byRef =
    (name: string, pattern: RegExp, input: object = {}) =>
    (request: any) => {
      const text = JSON.stringify(request.body.messages).replaceAll('\\"', '"').replaceAll('\\n', '\n');
      const selector = [...text.matchAll(new RegExp(pattern, 'g'))].at(-1)![1];
      return calls(tool(name, { selector, ...input }));
    };

  async function close() {
    process.env.PATH = path;
    await core.close();
    await Promise.all([api.stop(), site.stop(), ...closers.map((each) => each())]);
  }
  return { api, site, core, stage, byRef, close };
}
