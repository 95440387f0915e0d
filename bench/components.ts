/**
 * The browser tools on software that others wrote: component libraries, editors, grids and date pickers from npm, and the
 * web apps of apps/. To see each call and result of some: scripts/node bench/components.ts FOLDER_WITH_PACKAGES [NAME...]
 */
import { execa } from 'execa';
import { messageOf } from '../src/shared/problem.ts';
import { until } from '../test/support/display.ts';
import { tempFolder } from '../test/support/temp.ts';
import { CHORES } from './browsing/chores.ts';
import { PACKAGES, type Step, TRIALS } from './browsing/trials.ts';
import { openWorkbench, serveTrials } from './browsing/workbench.ts';
import type { Row } from './support.ts';

const [LIBRARIES, APPS] = [Object.keys(TRIALS), Object.keys(CHORES)];

/** Works each, checks its own state, and gives the names of those that failed. */
async function failuresAmong(names: string[], folder: string, log = (_: string) => {}) {
  const site = await serveTrials(folder);
  const failed = [];
  const shared = await openWorkbench([site]);
  async function work(bench: typeof shared, steps: Step[]) {
    let text = '';
    for (const [name, input] of steps) {
      log(`> ${name} ${JSON.stringify(input)}`);
      ({ text } = await bench.call(name, input));
      log(text);
    }
    return text;
  }
  async function tryLibrary(name: string) {
    const { steps, state, wanted } = TRIALS[name]!;
    const url = site.url(`/${name}`);
    const got = await work(shared, [['navigate', { url }], ...steps, ['run_script', { script: state }]]);
    if (got.split('\n')[0] !== `It gave: ${wanted}`) throw new Error(got);
  }
  async function tryApp(name: string) {
    const { start, steps, isDone } = CHORES[name]!;
    const app = await start();
    const own = await openWorkbench([app]);
    try {
      await work(own, [['navigate', { url: app.start }], ...steps]);
      await until(async () => isDone(await app.state()), 'it to be stored');
    } finally {
      await Promise.all([own.close(), app.stop()]);
    }
  }
  for (const name of names) {
    try {
      await (name in TRIALS ? tryLibrary : tryApp)(name);
    } catch (error) {
      console.error(`${name} failed: ${messageOf(error)}`);
      failed.push(name);
    }
  }
  await Promise.all([shared.close(), site.stop()]);
  return failed;
}

export async function run(): Promise<Row[]> {
  const folder = tempFolder();
  await execa('npm', ['install', '--prefix', folder, '--ignore-scripts', '--legacy-peer-deps', ...PACKAGES]);
  const failed = await failuresAmong([...LIBRARIES, ...APPS], folder);
  return Object.entries({ 'Pages of libraries’ components': LIBRARIES, 'Chores in web apps': APPS }).map(
    ([what, names]) => {
      const passed = names.filter((name) => !failed.includes(name)).length;
      return {
        measure: `${what} that the browser tools get right`,
        ours: `${passed} of ${names.length}`,
        against: '',
        target: 'All',
        met: passed === names.length,
      };
    },
  );
}

if (import.meta.main) {
  const [folder = '.', ...names] = process.argv.slice(2);
  const failed = await failuresAmong(names.length > 0 ? names : [...LIBRARIES, ...APPS], folder, console.log);
  process.exit(failed.length > 0 ? 1 : 0);
}
