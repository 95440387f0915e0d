import { execFileSync } from 'node:child_process';
import { closeSync, ftruncateSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { openCore } from '../src/main/core.ts';
import { newTaskId } from '../src/main/queue/runner.ts';
import { DEFAULT_SETTINGS } from '../src/shared/tasks/settings.ts';
import { TaskDefaults, type TaskOptions } from '../src/shared/tasks/tasks.ts';
import { calls, say, startApi, tool } from '../test/support/api/index.ts';
import { tempFolder } from '../test/support/temp.ts';
import { median, type Row } from './support.ts';

const ROUNDS = 9;
const [FOLDERS, FILES_EACH, FILE_BYTES] = [1000, 100, 50_000];

/** 100,000 sparse files that come to 5 GB. */
function largeFolder(): string {
  const root = tempFolder();
  for (let folder = 0; folder < FOLDERS; folder++) {
    mkdirSync(join(root, `${folder}`));
    for (let file = 0; file < FILES_EACH; file++) {
      const descriptor = openSync(join(root, `${folder}`, `${file}`), 'w');
      ftruncateSync(descriptor, FILE_BYTES);
      closeSync(descriptor);
    }
  }
  execFileSync('sync', ['-f', root]);
  return root;
}

export async function run(): Promise<Row[]> {
  const api = await startApi();
  const home = tempFolder();
  const core = await openCore({ env: { DESKHAND_HOME: home, ...api.env } });
  const folders = { empty: tempFolder(), large: largeFolder() };

  /** The time to the first request to the model, and the files that the task is said to have changed. */
  async function task(workFolder: string, command?: string): Promise<{ ms: number; listed: string[] }> {
    const options: TaskOptions = {
      ...TaskDefaults.parse(DEFAULT_SETTINGS),
      desktop: { type: 'private', network: { mode: 'off' }, sandbox: true },
      approval: { mode: 'never', kinds: {} },
      workFolder,
    };
    const result = { ms: 0, listed: [] as string[] };
    const start = performance.now();
    api.script(() => {
      result.ms = performance.now() - start;
      return command ? calls(tool('bash', { command })) : say('Done.');
    });
    if (command) api.script(say('Done.'));
    const { ended } = await core.runner.start(
      { id: newTaskId(), text: 'Go', options, followUp: false, createdAt: Date.now() },
      {
        attendance: { resumes: false, answersQuestions: false, takesOver: false },
        signal: AbortSignal.timeout(60_000),
        onEvent(event) {
          if (event.type === 'files_changed') result.listed = event.files.map(({ path }) => path);
        },
      },
    );
    await ended;
    await core.desktops.private.closeAll();
    return result;
  }

  await task(folders.empty);
  const times = { empty: [] as number[], large: [] as number[] };
  for (let round = 0; round < ROUNDS; round++)
    for (const size of ['empty', 'large'] as const) times[size].push((await task(folders[size])).ms);
  const { listed } = await task(folders.large, 'rm 0/0 500/50 999/99');
  await core.close();
  await api.stop();
  const [empty, large] = [median(times.empty), median(times.large)];
  return [
    {
      measure: 'A task starts in a 5 GB folder of 100,000 files',
      ours: `${large.toFixed(0)} ms`,
      against: `${empty.toFixed(0)} ms in an empty one (${(large / empty).toFixed(2)}×)`,
      target: 'within 1.2×',
      met: large <= 1.2 * empty,
    },
    {
      measure: 'Deletions listed in that folder',
      ours: `${listed.length}`,
      against: '3 made',
      target: 'all',
      met: listed.join() === '0/0,500/50,999/99',
    },
  ];
}
