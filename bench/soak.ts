/**
 * A long queue in the real window, over three desktops, with API faults, killed programs and reloads. Among its
 * tasks are staged files, requests that pages send, a connector's calls and batches of rows.
 * DESKHAND_SOAK_TASKS sets another number of tasks than 200.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api, CallName } from '../src/shared/ipc/contract.ts';
import type { ShownEvent } from '../src/shared/sessions/events.ts';
import { isLive } from '../src/shared/sessions/summary.ts';
import type { DesktopSpec } from '../src/shared/tasks/desktops.ts';
import { DEFAULT_SETTINGS } from '../src/shared/tasks/settings.ts';
import { TaskDefaults, type TaskOptions } from '../src/shared/tasks/tasks.ts';
import { startApi } from '../test/support/api/index.ts';
import { startDisplay } from '../test/support/display.ts';
import { openPanel, type Panel } from '../test/support/panel.ts';
import { tempFolder } from '../test/support/temp.ts';
import { gaugesOf, type Reading } from './soak/gauges.ts';
import { openOutside, ROWS_IN_A_BATCH } from './soak/outside.ts';
import { type Plan, plans, turnsOf, wrongEffects } from './soak/tasks.ts';
import type { Row } from './support.ts';

const POLL_MS = 400;
const QUIET_MS = 3000;
const STUCK_MS = 180_000;
const RELOAD_EVERY = 10;
const BROWSE_EVERY = 24;
/** A multiple of three, so that two tasks never edit the connector's file at once. */
const CALL_EVERY = 6;
/** Memory rises and falls by itself, and a leak lifts its floor. So the lowest early reading is set against the lowest late one. */
const READINGS = [0.15, 0.2, 0.25, 0.9, 0.95, 1];

/** How much each gauge may rise. Allocators and Chromium's pools of threads move a little by themselves. */
const GAUGES: Record<keyof Reading, { name: string; slack: number; unit?: string }> = {
  mainHeap: { name: 'main heap', slack: 5, unit: ' MB' },
  mainResident: { name: 'main resident memory', slack: 60, unit: ' MB' },
  rendererHeap: { name: 'renderer heap', slack: 5, unit: ' MB' },
  rendererResident: { name: 'renderer resident memory', slack: 60, unit: ' MB' },
  descriptors: { name: 'file descriptors', slack: 5 },
  threads: { name: 'threads', slack: 3 },
  processes: { name: 'processes', slack: 0 },
  temporaries: { name: 'temporary folders and sockets', slack: 0 },
};

async function call<Name extends CallName>(panel: Panel, name: Name, input?: unknown) {
  const reply = await panel.page.evaluate(
    ([method, given]) => (globalThis as any).deskhand.call(method, given),
    [name, input],
  );
  if (!reply.ok) throw new Error(`${name}: ${reply.problem.cause}`);
  return reply.value as Awaited<ReturnType<Api[Name]>>;
}

async function sessionOf(panel: Panel, session: string) {
  const { summary, eventsJson } = await call(panel, 'getSession', { session, after: 0 });
  return { summary, events: JSON.parse(new TextDecoder().decode(eventsJson)) as ShownEvent[] };
}

/** Plays the person until the queue has drained: watches, approves, and reloads the page when `reloads` says so. */
async function drain(panel: Panel, onPoll: () => void, reloads: (left: number) => boolean) {
  let progress = { left: -1, at: Date.now() };
  for (; ; await sleep(POLL_MS)) {
    onPoll();
    const { tasks } = await call(panel, 'getQueue');
    const live = (await call(panel, 'getRecentSessions')).filter(({ status }) => isLive(status));
    const left = new Set([...tasks, ...live].map(({ id }) => id)).size;
    if (left === 0) return;
    if (left !== progress.left) progress = { left, at: Date.now() };
    if (Date.now() - progress.at > STUCK_MS) {
      const states = [...live.map(({ title, status }) => `${title} is ${status}`), tasks[0]?.waitingFor];
      throw new Error(`The queue is stuck with ${left} tasks left: ${states.join('; ')}`);
    }
    if (reloads(left)) await panel.page.reload();
    for (const { id: session } of live.filter(({ status }) => status === 'waiting')) {
      const request = (await sessionOf(panel, session)).events.findLast(
        (event) => event.type === 'approval_requested',
      );
      await call(panel, 'answerApproval', { session, answer: { id: request?.id, decision: 'approve' } });
    }
    // Keeps a running task, and so its live view, on show.
    await panel
      .group('Running')
      .getByRole('button')
      .evaluateAll((buttons) => (buttons[0] as any)?.click());
  }
}

async function wrongWith(panel: Panel, id: string, { name, fault, asks }: Plan) {
  const { summary, events } = await sessionOf(panel, id);
  if (summary.status !== 'done' || summary.answer !== `Finished ${name}.`) {
    return `${name} ended as ${summary.status}: ${summary.answer}`;
  }
  const wanted = {
    session_started: 1,
    session_ended: 1,
    retry_scheduled: +!!fault,
    approval_requested: +asks,
  };
  for (const [type, times] of Object.entries(wanted)) {
    const found = events.filter((event) => event.type === type).length;
    if (found !== times) return `${name} has ${found} of ${type}`;
  }
  return wrongEffects(name, summary.workFolder);
}

export async function run(): Promise<Row[]> {
  const count = Number(process.env.DESKHAND_SOAK_TASKS ?? 200);
  if (!Number.isInteger(count) || count < 12) throw new Error('DESKHAND_SOAK_TASKS must be 12 or more.');
  const all = plans(count);
  const [outside, screen, display, api] = await Promise.all([
    openOutside(),
    startDisplay({ size: '1440x900' }),
    startDisplay(),
    startApi({ retainBodies: false }),
  ]);
  const temporary = tempFolder();
  let opened: Panel | undefined;
  try {
    const panel = await openPanel(screen, {
      home: outside.home,
      displays: [display],
      env: { ...api.env, TMPDIR: temporary },
      switches: ['--js-flags=--expose-gc'],
    });
    opened = panel;
    const gauges = gaugesOf(panel, temporary);
    const named = (name: string): DesktopSpec => ({
      type: 'private',
      name,
      network: { mode: 'domains', domains: [`127.0.0.1:${outside.site.port}`] },
      sandbox: true,
    });
    const places: Partial<TaskOptions>[] = [
      { desktop: { type: 'display', ...display.address } },
      { desktop: named('One folder'), workFolder: tempFolder() },
      { desktop: named('New folders') },
    ];
    const ids: string[] = [];
    let reloads = 0;

    async function runBatch() {
      const { table, workFolder } = outside.batch();
      const [note] = await call(panel, 'listRoutines');
      const approval = { mode: 'never', kinds: {} };
      const options = {
        ...TaskDefaults.parse(DEFAULT_SETTINGS),
        desktop: named('One folder'),
        workFolder,
        approval,
      };
      const { plan } = await call(panel, 'checkRows', {
        routine: note?.id,
        values: {},
        useModel: false,
        options,
        table,
      });
      await call(panel, 'runRows', { plan });
      do await sleep(POLL_MS);
      while ((await call(panel, 'listRowRuns')).some(({ running }) => running));
    }

    /** Runs the tasks up to `end`, and reads the gauges once all is quiet. */
    async function soakUntil(end: number) {
      for (let index = ids.length; index < end; index++) {
        const plan = all[index]!;
        const posts = index % BROWSE_EVERY === 2 ? outside.post(plan.name) : [];
        const connects = index % CALL_EVERY === 1;
        api.scriptFor(plan.name, ...turnsOf(plan, connects ? outside.call(plan.name) : posts));
        const approval = { mode: 'never', kinds: plan.asks ? { type: 'ask' } : {} };
        const options = {
          ...TaskDefaults.parse(DEFAULT_SETTINGS),
          ...places[index % 3],
          approval,
          connectors: connects ? ['files'] : undefined,
        };
        ids.push(await call(panel, 'addTask', { text: `Do ${plan.name}`, options }));
      }
      await drain(panel, gauges.watch, (left) => {
        // A reload would hide what the page has gathered, so the last two fifths go without.
        const due = Math.min(end - left, count * 0.6) / RELOAD_EVERY >= reloads + 1;
        if (due) reloads++;
        return due;
      });
      await runBatch();
      await panel.open('New task');
      await sleep(QUIET_MS);
      return gauges.read();
    }

    const readings: Reading[] = [];
    for (const share of READINGS) readings.push(await soakUntil(Math.ceil(count * share)));
    const wrong = [...api.rejections, ...panel.errors, ...outside.wrong()];
    for (const [index, id] of ids.entries()) wrong.push((await wrongWith(panel, id, all[index]!)) ?? '');
    const sessions = await call(panel, 'findSessions', { limit: count * 3 });
    if (sessions.length !== count + READINGS.length * ROWS_IN_A_BATCH)
      wrong.push(`History has ${sessions.length} sessions`);
    const faults = wrong.filter(Boolean);
    for (const fault of faults) console.error(fault);

    const [broken, killed] = [all.filter(({ fault }) => fault), all.filter(({ kill }) => kill !== undefined)];
    return [
      {
        measure: 'Soak: tasks or actions lost or run twice, and errors',
        ours: `${faults.length}`,
        against: `${count} tasks, ${broken.length} API faults, ${killed.length} killed programs, ${reloads} reloads, ${READINGS.length} batches`,
        target: '0',
        met: faults.length === 0,
      },
      ...(Object.keys(GAUGES) as (keyof Reading)[]).map((key) => {
        const { name, slack, unit = '' } = GAUGES[key];
        const shown = (value: number) => `${value.toFixed(unit ? 1 : 0)}${unit}`;
        const [early, late] = [readings.slice(0, 3), readings.slice(3)].map((some) =>
          Math.min(...some.map((one) => one[key])),
        ) as [number, number];
        return {
          measure: `Soak: ${name} in the last tenth`,
          ours: shown(late),
          against: `${shown(early)} in the first quarter`,
          target: slack ? `at most ${slack}${unit} more` : 'no more',
          met: late <= early + slack,
        };
      }),
    ];
  } finally {
    await opened?.close();
    await Promise.all([screen.stop(), display.stop(), api.stop(), outside.site.stop()]);
  }
}
