/** What holding requests and staging files add to steps that send nothing and lose nothing. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openCore } from '../src/main/core.ts';
import { newTaskId } from '../src/main/queue/runner.ts';
import { DEFAULT_SETTINGS } from '../src/shared/tasks/settings.ts';
import { TaskDefaults, TaskOptions } from '../src/shared/tasks/tasks.ts';
import { calls, computer, type Reply, say, startApi, tool } from '../test/support/api/index.ts';
import { until } from '../test/support/display.ts';
import { startSite } from '../test/support/site.ts';
import { tempFolder } from '../test/support/temp.ts';
import { writeFiles } from './jobs/props.ts';
import { median, ms, type Row } from './support.ts';

const ROUNDS = 31;
const MOST = 1.1;
/** A real reply takes longer. Without a wait, the other desktop would still be busy. */
const THINKING_MS = 300;

/** A link that fills the window loads the other page, which reads three things from its server. */
const page = (word: string, next: string) => `<title>Pages</title>
<a href="${next}" style="position:fixed; inset:0; font:24px sans-serif">Next page</a><p style="margin:3em">${`${word} `.repeat(400)}</p>
<script>for (const part of [1, 2, 3]) fetch('/part?' + part)</script>`;
const FILES = Object.fromEntries(
  Array.from({ length: 1000 }, (_, index) => [`${index % 50}/${index}.txt`, `Note ${index}\n`]),
);

const STEPS: Record<string, (folder: string) => Reply> = {
  'Follow a link, and take a screenshot': () =>
    calls(computer('left_click', { coordinate: [640, 500] }), computer('screenshot')),
  'Search 1,000 files with a command': () => calls(tool('bash', { command: 'grep -rl "Note 77" .' })),
  'View a file': (folder) =>
    calls(tool('str_replace_based_edit_tool', { command: 'view', path: join(folder, '7/7.txt') })),
};

/**
 * A task in the default mode on a sandboxed desktop. A work folder that holds Deskhand's data is not staged,
 * and a Chromium with another profile is not held.
 */
async function openTask(guarded: boolean) {
  const site = await startSite({ '/': page('freight', '/b'), '/b': page('orders', '/'), '/part': 'part' });
  const workFolder = tempFolder();
  writeFiles(workFolder, FILES);
  const home = join(guarded ? tempFolder() : workFolder, 'data');
  mkdirSync(home);
  const api = await startApi({ retainBodies: false });
  const core = await openCore({ env: { DESKHAND_HOME: home, ...api.env } });
  let [asked, next] = [Promise.withResolvers<void>(), Promise.withResolvers<Reply>()];
  api.always(() => {
    asked.resolve();
    return next.promise;
  });
  const options = TaskOptions.parse({
    ...TaskDefaults.parse(DEFAULT_SETTINGS),
    desktop: { type: 'private', network: { mode: 'domains', domains: [`127.0.0.1:${site.port}`] } },
    maxSteps: 10_000,
    maxCost: 500,
    workFolder,
  });
  const faults: string[] = [];
  let isSetUp = false;
  const { ended, run } = await core.runner.start(
    { id: newTaskId(), text: `Read ${site.origin}`, options, followUp: false, createdAt: Date.now() },
    {
      attendance: { resumes: false, answersQuestions: false, takesOver: false },
      signal: new AbortController().signal,
      onEvent(event) {
        if (event.type === 'step_finished' && event.outcome !== 'done') faults.push(JSON.stringify(event));
        if (event.type !== 'approval_requested') return;
        if (isSetUp) faults.push(event.summary);
        run.controls.answer({ id: event.id, decision: 'approve' });
      },
    },
  );
  /** From the reply to the arrival of the next request. */
  async function step(reply: Reply) {
    await asked.promise;
    await sleep(THINKING_MS);
    const { resolve } = next;
    [asked, next] = [Promise.withResolvers(), Promise.withResolvers()];
    resolve(reply);
    await asked.promise;
    const [before, after] = api.requests.filter(({ kind }) => kind === 'turn').slice(-2);
    return after!.arrivedAt - before!.finishedAt!;
  }
  const profile = guarded ? '' : '--user-data-dir=/tmp/profile';
  await step(calls(tool('bash', { command: `chromium ${profile} ${site.origin} >/dev/null 2>&1 &` })));
  await until(() => site.visits.length > 3, 'the page');
  await sleep(3000);
  isSetUp = true;
  return {
    time: (name: string) => step(STEPS[name]!(workFolder)),
    async stop() {
      next.resolve(say('Done.'));
      await ended;
      await core.close();
      await Promise.all([api.stop(), site.stop()]);
      if (faults.length + api.reviews.length > 0) throw new Error(`Not every step just ran: ${faults[0]}`);
    },
  };
}

export async function run(): Promise<Row[]> {
  const tasks = [await openTask(true), await openTask(false)];
  const rows: Row[] = [];
  for (const measure of Object.keys(STEPS)) {
    const times: number[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++)
      for (const [index, task] of tasks.entries()) times[index]!.push(await task.time(measure));
    const [ours, plain] = times.map(median) as [number, number];
    rows.push({
      measure,
      ours: ms(ours),
      against: `${ms(plain)} with nothing held or staged (${(ours / plain).toFixed(2)}x)`,
      target: `≤ ${MOST}x`,
      met: ours <= MOST * plain,
    });
  }
  for (const task of tasks) await task.stop();
  return rows;
}
