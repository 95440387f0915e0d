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

/** The package as npm installs it: the command is a relative link. Its npm reaches no registry. */
function install({
  cli = '',
  electron = 'real' as 'real' | 'stub' | 'none',
  built = true,
  conda = 'exit 1',
} = {}) {
  const modules = join(realpathSync(tempFolder()), 'my 电脑', 'node_modules');
  const root = join(modules, 'deskhand');
  cpSync(join(PROJECT, 'bin'), join(root, 'bin'), { recursive: true });
  cpSync(join(PROJECT, 'scripts'), join(root, 'scripts'), { recursive: true });
  // As the real one does, this names its version and prints a folder in the cache.
  write(join(root, 'scripts/electron-from-conda'), `#!/bin/sh\nELECTRON_VERSION=1.2.3\n${conda}\n`);
  write(join(root, '.electron-version'), '4.5.6\n');
  write(join(root, 'offline/npm'), '#!/bin/sh\nexit 1\n');
  mkdirSync(join(modules, '.bin'));
  symlinkSync('../deskhand/bin/deskhand', join(modules, '.bin/deskhand'));
  const official = join(root, '.cache/deskhand/official-4.5.6/node_modules/electron');
  if (electron !== 'none') write(join(official, 'path.txt'), 'electron');
  if (electron === 'real') symlinkSync(dirname(process.execPath), join(official, 'dist'));
  if (electron === 'stub') write(join(official, 'dist/electron'), REPORTS_ITS_START);
  if (built) for (const name of ['cli', 'index']) write(join(root, `out/main/${name}.js`), cli);
  const run = (args: string[], { env = {}, input = '', cwd = '/' } = {}) =>
    execa(join(modules, '.bin/deskhand'), args, {
      env: { PATH: `${root}/offline:${process.env.PATH}`, HOME: root, ...env },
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
  [{ electron: 'none' as const }, ['doctor'], 'Electron could not be installed'],
])('explains what is lacking with %j', async (options, args, message) => {
  const result = await install(options).run(args);
  expect(result).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringContaining(message) });
});

test.each([
  ['its download fails', {}],
  ['its download is skipped', { ELECTRON_SKIP_BINARY_DOWNLOAD: '1' }],
])("fetches conda-forge's Electron, once, when %s", async (_when, env) => {
  const conda =
    'mkdir -p "$1/electron-1.2.3" && cp stub "$1/electron-1.2.3/electron" && echo "$1/electron-1.2.3"';
  const { root, run } = install({ electron: 'none', conda });
  write(join(root, 'stub'), REPORTS_ITS_START);
  const stdout = `as-node=1\n${root}/out/main/cli.js\ndoctor`;
  expect(await run(['doctor'], { env })).toMatchObject({
    stdout,
    stderr: expect.stringContaining('conda-forge'),
  });
  expect(await run(['doctor'], { env })).toMatchObject({ stdout, stderr: '' });
});

const CLI = ['as-node=1', 'APP/out/main/cli.js'];

test.each([
  [[], {}, ['as-node=']],
  [['--disable-gpu', '--ozone-platform=x11'], {}, ['as-node=', '--disable-gpu', '--ozone-platform=x11']],
  [['run', 'x', '--no-sandbox'], {}, [...CLI, 'run', 'x', '--no-sandbox']],
  [['--version'], { ELECTRON_OVERRIDE_DIST_PATH: dirname(process.execPath) }, [...CLI, '--version']],
  [['--no-sandbox', 'doctor'], { APPDIR: '/somewhere' }, [...CLI, 'doctor']],
])('in the packaged app, %j with %j starts the Electron beside it', async (args, env, expected) => {
  const app = realpathSync(tempFolder());
  cpSync(join(PROJECT, 'bin/deskhand'), join(app, 'deskhand'));
  write(join(app, 'deskhand-bin'), REPORTS_ITS_START);
  write(join(app, 'stubs/id'), '#!/bin/sh\necho 1000\n');
  await execa('sh', ['-c', 'mkdir resources && touch resources/app.asar'], { cwd: app });
  const { stdout } = await execa(join(app, 'deskhand'), args, {
    env: { DISPLAY: 'unused', PATH: `${app}/stubs:${process.env.PATH}`, ...env },
    extendEnv: false,
  });
  expect(stdout.replace(`${app}/resources/app.asar`, 'APP').split('\n')).toEqual(expected);
});
