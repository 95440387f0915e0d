import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/temp.ts';

const LOCK = JSON.stringify({
  packages: {
    '': {},
    'node_modules/a': { version: '1.0.0' },
    'node_modules/b': { version: '1', optional: true },
  },
});
const LOGS = 'echo "$(basename "$0") $*" >>log';

/** What Ubuntu 24.04 answers: a renamed library, a virtual package, and a browser that is only a snap. */
const APT_CACHE = `for name; do case $name in
  libsoundt64 | new-tool) printf '%s:\\n  Installed: (none)\\n  Candidate: 1.0\\n' "$name" ;;
  libsound) printf '%s:\\n  Candidate: (none)\\n' "$name" ;;
  firefox-esr) printf '%s:\\n  Candidate: 1:1snap1-0ubuntu5\\n' "$name" ;;
esac; done`;

/** A checkout of the real scripts, on a machine where every program that would change or fetch anything only logs. */
function checkout({ uid = 1000, packages = 'libold', stubs = {} } = {}) {
  const root = realpathSync(tempFolder());
  const write = (path: string, content: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { mode: 0o755 });
  };
  cpSync(join(import.meta.dirname, '../../scripts'), join(root, 'scripts'), { recursive: true });
  write('scripts/packages/run.txt', '# Nothing\n');
  write('scripts/packages/test.txt', `${packages}\n`);
  write('scripts/electron-from-conda', `#!/bin/sh\n${LOGS}\ntest -d conda && echo "$PWD/conda"\n`);
  write('conda/electron', '');
  write('node_modules/a/package.json', '');
  for (const path of ['package-lock.json', 'node_modules/.package-lock.json']) write(path, LOCK);
  for (const path of ['.electron-version', 'node_modules/electron/set-up-for.txt']) write(path, '41.2.3\n');
  for (const path of ['dist/electron', 'path.txt']) write(`node_modules/electron/${path}`, '');
  const programs = {
    id: `echo ${uid}`,
    uname: 'echo x86_64',
    unshare: 'true',
    'dpkg-query': "printf 'installed liboldt64\\nconfig-files new-tool\\n'",
    'apt-cache': APT_CACHE,
    'snap-browser': 'exec /snap/bin/browser',
    ...Object.fromEntries(['apt-get', 'sudo', 'npm', 'curl'].map((name) => [name, LOGS])),
    ...stubs,
  };
  for (const [name, body] of Object.entries(programs)) write(`stubs/${name}`, `#!/bin/sh\n${body}\n`);

  async function run(command: string, { env = {}, input = '' } = {}) {
    write('log', '');
    const [script, ...args] = command.split(' ');
    const result = await execa(join(root, 'scripts', script!), args, {
      env: { PATH: `${root}/stubs:${process.env.PATH}`, HOME: root, SHLVL: '1', ...env },
      extendEnv: false,
      reject: false,
      input,
    });
    return { code: result.exitCode, said: result.stderr, log: readFileSync(join(root, 'log'), 'utf8') };
  }
  const remove = (path: string) => rmSync(join(root, path), { recursive: true });
  return { root, write, remove, run };
}

test('does and says nothing when nothing is missing', async () => {
  const { run } = checkout({ packages: 'libold\nsome-shell nothing sh # Found as a program' });
  expect(await run('setup test')).toEqual({ code: 0, said: '', log: '' });
});

test('updates npm packages in place, and installs afresh only when there are none', async () => {
  const { write, remove, run } = checkout();
  write('package-lock.json', LOCK.replace('1.0.0', '2.0.0'));
  expect((await run('setup build')).log).toMatch(/^npm install --no-save .*--ignore-scripts/);
  write('package-lock.json', LOCK);
  remove('node_modules/a');
  expect((await run('setup build')).log).toMatch(/^npm install --no-save /);
  remove('node_modules/.package-lock.json');
  expect((await run('setup build')).log).toMatch(/^npm ci /);
});

test("uses conda-forge's Electron when the download fails or is skipped, and explains when neither works", async () => {
  const { root, remove, run } = checkout();
  for (const env of [{}, { ELECTRON_SKIP_BINARY_DOWNLOAD: '1' }]) {
    remove('node_modules/electron/dist');
    const { code, said } = await run('setup run', { env });
    expect([code, said.includes('download failed')]).toEqual([0, Object.keys(env).length === 0]);
    expect(realpathSync(join(root, 'node_modules/electron/dist'))).toBe(join(root, 'conda'));
  }
  remove('conda');
  expect(await run('setup run')).toMatchObject({ code: 1, said: expect.stringContaining('ELECTRON_MIRROR') });
  expect((await run('setup build')).code).toBe(0);
});

test('prefers the official Electron, and follows the one setting for its version', async () => {
  const { root, write, run } = checkout({
    stubs: { npm: `${LOGS}\nmkdir "$3/node_modules" && cp -r package "$3/node_modules/electron"` },
  });
  write(
    'package/install.js',
    "fs = require('fs'); fs.cpSync('conda', __dirname + '/dist', { recursive: true }); fs.writeFileSync(__dirname + '/path.txt', '')",
  );
  write('.electron-version', '45.6.7\n');
  expect(await run('setup run')).toMatchObject({
    code: 0,
    log: expect.stringMatching(/^npm install .* electron@45.6.7\n$/),
  });
  expect(realpathSync(join(root, 'node_modules/electron/dist'))).toContain('/official-45.6.7/');
  expect(await run('setup run')).toEqual({ code: 0, said: '', log: '' });
});

test.each([
  ['root', 0, {}, '', /^apt-get .* install .* libsoundt64 new-tool$/m],
  ['CI', 1000, { CI: 'true' }, '', /^sudo -n .*apt-get .* install .* libsoundt64 new-tool$/m],
  ['someone who agrees', 1000, {}, 'y\n', /^sudo env .*apt-get .* install .* libsoundt64 new-tool$/m],
])('installs what is missing, under this system’s names, for %s', async (_who, uid, env, input, command) => {
  const { run } = checkout({ uid, packages: 'libold\nlibsound\nnew-tool' });
  expect(await run('setup test', { env, input })).toMatchObject({
    code: 0,
    log: expect.stringMatching(command),
  });
});

test.each(['', '\n', 'no\n'])('changes nothing on the answer %j', async (input) => {
  const { write, run } = checkout({ packages: 'new-tool' });
  const said = expect.stringContaining('missing: new-tool');
  expect(await run('setup test', { input, env: { CI: 'false' } })).toEqual({ code: 1, said, log: '' });
  write('scripts/packages/run.txt', 'new-tool\n');
  expect(await run('setup run', { input })).toEqual({ code: 0, said, log: '' });
});

test('does not take a snap for a browser, and asks before fetching one from its maker', async () => {
  const { run } = checkout({ packages: 'firefox-esr snap-browser' });
  expect(await run('setup test', { input: 'y\nn\n' })).toMatchObject({
    code: 1,
    log: expect.not.stringContaining('curl'),
  });
  const { code, log } = await run('setup test', { input: 'y\ny\n' });
  expect([code, log]).toEqual([0, expect.stringMatching(/^curl .*mozilla.*^sudo tar /ms)]);
  expect(log).not.toContain(' install ');
});

test.each([
  ['1', /^sudo apparmor_parser --replace /],
  ['0', /^sudo chown root: .*chrome-sandbox\nsudo chmod 4755 /],
])(
  'offers a way to start Chromium’s sandbox where namespaces are withheld (AppArmor: %s)',
  async (setting, fix) => {
    const { run } = checkout({ stubs: { unshare: 'false', sysctl: `echo ${setting}` } });
    expect(await run('setup run')).toMatchObject({ code: 1, log: '' });
    expect(await run('setup run', { input: 'y\n' })).toMatchObject({
      code: 0,
      log: expect.stringMatching(fix),
    });
  },
);

test('builds again only after a change or a failure', async () => {
  const { root, write, run } = checkout();
  for (const path of ['src/a.ts', 'package.json', 'electron.vite.config.ts', 'out/main/index.js'])
    write(path, '');
  write('node_modules/.bin/electron-vite', `#!/bin/sh\n${LOGS}\n! grep -q broken src/a.ts\n`);
  const builds = async () => (await run('build --if-changed')).log !== '';
  expect([await builds(), await builds()]).toEqual([true, false]);
  write('src/a.ts', 'broken');
  expect([await builds(), await builds()]).toEqual([true, true]);
  expect(existsSync(join(root, 'node_modules/.cache/deskhand-built'))).toBe(false);
});
