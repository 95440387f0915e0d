/** The browser tools on widely used component libraries, editors, grids and date pickers from npm. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { execa } from 'execa';
import { messageOf } from '../src/shared/problem.ts';
import { existingDisplay } from '../test/main/tools/browser/support.ts';
import { startSite } from '../test/support/site.ts';
import { tempFolder } from '../test/support/temp.ts';
import { PACKAGES, TRIALS } from './browsing/trials.ts';
import type { Row } from './support.ts';

const TYPES: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css' };

/** Works each page, checks the component's own state, and gives the names of those that failed. */
export async function tryComponents(
  folder: string,
  log: (text: string) => void,
  names = Object.keys(TRIALS),
) {
  const serveFile = (path: string) => (_: unknown, response: import('node:http').ServerResponse) =>
    void response
      .writeHead(200, { 'content-type': `${TYPES[extname(path)] ?? 'text/plain'}; charset=utf-8` })
      .end(readFileSync(path));
  const find = (_: object, path: string) => {
    const file = join(folder, 'node_modules', path);
    return TRIALS[path.slice(1)]?.page ?? (extname(path) && existsSync(file) ? serveFile(file) : '');
  };
  const site = await startSite(new Proxy({}, { get: find }));
  const place = await existingDisplay(site);
  const tools = await place.task();
  writeFileSync(join(tools.workFolder, 'receipt.txt'), 'paid');
  async function call(name: string, input: object) {
    const start = performance.now();
    const { text } = await tools.call(`browser_${name}`, input);
    log(`> ${name} ${JSON.stringify(input)} (${Math.round(performance.now() - start)} ms)\n${text}`);
    return text;
  }
  const failed = [];
  for (const name of names) {
    const { steps, state, wanted } = TRIALS[name]!;
    try {
      await call('navigate', { url: site.url(`/${name}`) });
      for (const [tool, input] of steps) await call(tool, input);
      const got = await call('run_script', { script: state });
      if (got.split('\n')[0] !== `It gave: ${wanted}`) throw new Error(got);
    } catch (error) {
      console.error(`${name} failed: ${messageOf(error)}`);
      failed.push(name);
    }
  }
  await tools.close();
  await Promise.all([place.stop(), site.stop()]);
  return failed;
}

export async function run(): Promise<Row[]> {
  const folder = tempFolder();
  await execa('npm', ['install', '--prefix', folder, '--ignore-scripts', '--legacy-peer-deps', ...PACKAGES]);
  const failed = await tryComponents(folder, () => {});
  const all = Object.keys(TRIALS).length;
  const ours = `${all - failed.length} of ${all}`;
  return [
    {
      measure: 'Libraries’ components worked by the browser tools',
      ours,
      against: '',
      target: 'All',
      met: failed.length === 0,
    },
  ];
}
