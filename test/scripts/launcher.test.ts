import { once } from 'node:events';
import { cpSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/temp.ts';

const PROJECT = join(import.meta.dirname, '../..');
const REPORTS_ITS_START = '#!/bin/sh\nprintf "%s\\n" "as-node=$ELECTRON_RUN_AS_NODE" "$@"\n';

function write(path: string, content: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: 0o755 });
}

/** The package as npm installs it: Electron hoisted beside it, and the command a relative link. */
function install({ cli = '', electron = 'real' as 'real' | 'stub' | 'none', built = true } = {}) {
  const modules = join(realpathSync(tempFolder()), 'my 电脑', 'node_modules');
  const root = join(modules, 'deskhand');
  cpSync(join(PROJECT, 'bin'), join(root, 'bin'), { recursive: true });
  for (const folder of ['.bin', 'electron']) mkdirSync(join(modules, folder));
  symlinkSync('../deskhand/bin/deskhand', join(modules, '.bin/deskhand'));
  if (electron === 'real') symlinkSync(dirname(process.execPath), join(modules, 'electron/dist'));
  if (electron === 'stub') write(join(modules, 'electron/dist/electron'), REPORTS_ITS_START);
  if (built) for (const name of ['cli', 'index']) write(join(root, `out/main/${name}.js`), cli);
  const run = (args: string[], { env = {}, input = '', cwd = '/' } = {}) =>
    execa(join(modules, '.bin/deskhand'), args, {
      env: { PATH: process.env.PATH, ...env },
      extendEnv: false,
      reject: false,
      input,
      cwd,
    });
  return { root, run };
}

test('a command gets its arguments, folder and input with no display, and gives its exit code', async () => {
  const { run } = install({
    cli: `const input = require('node:fs').readFileSync(0, 'utf8');
      console.log(JSON.stringify([process.argv.slice(2), process.cwd(), input]));
      process.exitCode = 3;`,
  });
  const args = ['--version', 'two words', '', '$HOME *'];
  const cwd = realpathSync(tempFolder());
  const { stdout, stderr, exitCode } = await run(args, { input: 'yes\n', cwd });
  expect([JSON.parse(stdout), stderr, exitCode]).toEqual([[args, cwd, 'yes\n'], '', 3]);
});

test('a signal reaches the command itself', async () => {
  const cli = `process.on('SIGINT', () => process.exit(130)); console.log(process.pid); setInterval(() => {}, 1000);`;
  const running = install({ cli }).run(['run']);
  const [pid] = await once(running.stdout, 'data');
  running.kill('SIGINT');
  expect([Number(`${pid}`), (await running).exitCode]).toEqual([running.pid, 130]);
});

test.each([
  [0, ['--no-sandbox']],
  [1000, []],
])('no arguments open the panel, for user %d with %j', async (uid, flags) => {
  const { root, run } = install({ electron: 'stub' });
  write(join(root, 'stubs/id'), `#!/bin/sh\necho ${uid}\n`);
  const env = { DISPLAY: 'unused', ELECTRON_RUN_AS_NODE: '1', PATH: `${root}/stubs:${process.env.PATH}` };
  expect((await run([], { env })).stdout.split('\n')).toEqual(['as-node=', root, ...flags]);
});

test.each([
  [{}, [], 'There is no display'],
  [{ built: false }, ['doctor'], 'npm run build'],
  [{ electron: 'none' as const }, ['doctor'], 'electron/install.js'],
])('explains what is lacking with %j', async (options, args, message) => {
  const result = await install(options).run(args);
  expect(result).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringContaining(message) });
});
