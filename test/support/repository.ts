import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempFolder } from './temp.ts';

export interface TestPackage {
  name: string;
  version?: string;
  /** More lines of its control file. */
  fields?: string;
  /** By path. Text that starts with "#!" can be run, and "-> " makes a link. */
  files: Record<string, string>;
  postinst?: string;
}

const sha256 = (bytes: Buffer | string) => createHash('sha256').update(bytes).digest('hex');

const controlOf = ({ name, version = '1.0', fields }: TestPackage) =>
  [
    `Package: ${name}\nVersion: ${version}\nArchitecture: all\nMaintainer: Tests\nInstalled-Size: 100`,
    fields,
    `Description: the ${name} package\n`,
  ]
    .filter(Boolean)
    .join('\n');

export function makeDeb(made: TestPackage, path: string) {
  const root = join(tempFolder(), 'root');
  const scripts = made.postinst ? { '/DEBIAN/postinst': `#!/bin/sh -e\n${made.postinst}\n` } : {};
  for (const [name, text] of Object.entries({
    ...made.files,
    ...scripts,
    '/DEBIAN/control': controlOf(made),
  })) {
    mkdirSync(dirname(join(root, name)), { recursive: true, mode: 0o755 });
    if (text.startsWith('-> ')) symlinkSync(text.slice(3), join(root, name));
    else writeFileSync(join(root, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  execFileSync('dpkg-deb', ['--root-owner-group', '-Zgzip', '-b', root, path], { stdio: 'pipe' });
}

/** A program with a menu entry, which opens a window with its name as the title. */
export const windowed = (name: string, label: string): TestPackage['files'] => ({
  [`/usr/bin/${name}`]: `#!/bin/sh\nexec xterm -T ${name} -e sleep 600\n`,
  [`/usr/share/applications/${name}.desktop`]: `[Desktop Entry]\nType=Application\nName[de]=Anders\nName=${label}\nExec=${name} %F\n`,
});

/**
 * A signed repository on disk. With APT_CONFIG set to `config`, apt knows no other source, and dpkg installs into
 * `root` rather than into this machine.
 */
export function makeRepository(packages: TestPackage[]) {
  const folder = tempFolder();
  const at = (...names: string[]) => join(folder, ...names);
  for (const name of [
    'pool',
    'keys',
    'none',
    'lists/partial',
    'cache/archives/partial',
    'root/dpkg/info',
    'root/dpkg/updates',
  ])
    mkdirSync(at(name), { recursive: true, mode: 0o700 });
  const fileOf = (name: string) => at('pool', `${name}.deb`);
  const index = packages.map((each) => {
    makeDeb(each, fileOf(each.name));
    const bytes = readFileSync(fileOf(each.name));
    return `${controlOf(each)}Filename: ./${each.name}.deb\nSize: ${bytes.length}\nSHA256: ${sha256(bytes)}\n`;
  });
  const list = index.join('\n');
  writeFileSync(at('pool/Packages'), list);
  writeFileSync(
    at('Release'),
    `Date: ${new Date(0).toUTCString()}\nSHA256:\n ${sha256(list)} ${list.length} Packages\n`,
  );
  const gpg = (...args: string[]) =>
    execFileSync('gpg', ['--homedir', at('keys'), '--batch', ...args], { stdio: 'pipe' });
  try {
    gpg('--passphrase', '', '--quick-generate-key', 'Tests', 'ed25519', 'sign', 'never');
    gpg('--output', at('key.gpg'), '--export');
    gpg('--output', at('pool/InRelease'), '--clearsign', at('Release'));
  } finally {
    execFileSync('gpgconf', ['--homedir', at('keys'), '--kill', 'gpg-agent']);
  }
  writeFileSync(at('sources.list'), `deb [signed-by=${at('key.gpg')}] copy:${at('pool')} ./\n`);
  writeFileSync(at('root/dpkg/status'), '');
  writeFileSync(
    at('apt.conf'),
    `Dir::Etc { main "/dev/null"; parts "${at('none')}"; sourceparts "${at('none')}"; preferencesparts "${at('none')}"; sourcelist "${at('sources.list')}"; };
Dir::State { lists "${at('lists')}"; status "${at('root/dpkg/status')}"; extended_states "${at('states')}"; };
Dir::Cache "${at('cache')}"; Dir::Log "${at('cache')}"; APT::Sandbox::User "root";
DPkg::Options { "--root=${at('root')}"; "--admindir=${at('root/dpkg')}"; "--log=/dev/null"; "--force-not-root"; };`,
  );
  return {
    config: at('apt.conf'),
    root: at('root'),
    fileOf,
    /** Leaves the list as it is, with no signature. */
    unsign: () => copyFileSync(at('Release'), at('pool/InRelease')),
  };
}
