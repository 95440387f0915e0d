import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { ELECTRON_VERSION, ROOT } from '../../packaging/config.ts';
import { which } from '../../src/main/util/which.ts';
import { type Site, startSite } from '../support/site.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';
import { type Installed, runCommand, runTaskBothWays } from './installed.ts';
import type { Person } from './person.ts';

const ZIP_FOLDER = `import pathlib, sys, zipfile
with zipfile.ZipFile(sys.argv[2], 'w', strict_timestamps=False) as archive:
    for path in pathlib.Path(sys.argv[1]).rglob('*'): archive.write(path, path.relative_to(sys.argv[1]))`;
const run = async (program: string, ...args: string[]) => (await execa(program, args, { cwd: ROOT })).stdout;

/** Stands in for the place that Electron downloads itself from. Until it is stocked, every download fails. */
let mirror: Site;
test.beforeEach(async () => {
  mirror = await startSite();
});
test.afterEach(() => mirror.stop());

async function stockMirror() {
  const version = `v${ELECTRON_VERSION}`;
  const name = `electron-${version}-linux-${process.arch}.zip`;
  const file = join(tempFolder(), name);
  await run('python3', '-c', ZIP_FOLDER, dirname(process.execPath), file);
  const zip = readFileSync(file);
  const sums = `${createHash('sha256').update(zip).digest('hex')} *${name}\n`;
  mirror.pages[`/${version}/${name}`] = (_request, response) => response.end(zip);
  mirror.pages[`/${version}/SHASUMS256.txt`] = (_request, response) => response.end(sums);
}

async function packed(person: Person) {
  const folder = tempFolder();
  const name = await run('npm', 'pack', '--silent', '--pack-destination', folder);
  return person.give(name, readFileSync(join(folder, name)));
}

/** Installs for the person alone, through this machine's registry, proxy and certificates. */
async function install(who: Omit<Installed, 'command'>, ...args: string[]): Promise<Installed> {
  const network = /^(https?_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => network.test(name))),
    PATH: process.env.PATH,
    no_proxy: '127.0.0.1',
    npm_config_registry: await run('npm', 'config', 'get', 'registry'),
    npm_config_prefix: join(who.person.home, 'npm'),
    ELECTRON_MIRROR: mirror.url('/'),
    electron_use_remote_checksums: '1',
  };
  await who.person.run(['npm', 'install', '--global', '--no-audit', '--no-fund', ...args], env);
  return { ...who, env, command: join(who.person.home, 'npm/bin/deskhand') };
}

const firstStart = async (installed: Installed) => (await runCommand(installed, '--version')).stderr;

test('from npm pack, with install scripts off, the first start downloads Electron', async ({
  person,
  api,
  screen,
}) => {
  await stockMirror();
  const installed = await install({ person, api, screen }, '--ignore-scripts', await packed(person));
  expect(mirror.visits).toEqual([]);
  expect(await firstStart(installed)).toBe('Downloading Electron…');
  await runTaskBothWays(installed);
});

test('from a git URL, with Electron’s download failing, conda-forge’s stands in', async ({
  person,
  api,
  screen,
}) => {
  test.skip(!which('micromamba'), 'The fallback needs micromamba.');
  await run('git', 'bundle', 'create', '--quiet', person.outside('bundle'), 'HEAD');
  await person.run(['git', 'clone', '--quiet', 'bundle', 'source']);
  const installed = await install({ person, api, screen }, `git+file://${person.home}/source`);
  await person.run(['rm', '-rf', 'source', '.npm', '.cache']);
  expect(await firstStart(installed)).toContain("Using conda-forge's build");
  expect(existsSync(person.outside('npm/lib/node_modules/deskhand/src'))).toBe(false);
  await runTaskBothWays(installed);
});
