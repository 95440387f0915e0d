// electron-builder makes a .deb with fpm, which it downloads. dpkg-deb is already on every Debian and Ubuntu.
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import { NOTICES } from './app-folder.ts';
import { config, metadata, ROOT } from './config.ts';

const ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch;
/** With a tilde, a pre-release sorts before its release. */
const VERSION = metadata.version.replace('-', '~');

export function debName(version = VERSION): string {
  return `deskhand_${version}_${ARCHITECTURE}.deb`;
}

export function menuEntry(): string {
  const fields = {
    Type: 'Application',
    Name: config.productName,
    Exec: 'deskhand',
    Icon: 'deskhand',
    Terminal: 'false',
    Categories: `${config.linux.category};`,
    ...config.linux.desktop.entry,
  };
  return `[Desktop Entry]\n${Object.entries(fields)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('')}`;
}

function control(version: string, kibibytes: number): string {
  const { linux, deb } = config;
  return `Package: deskhand
Version: ${version}
Architecture: ${ARCHITECTURE}
Maintainer: ${linux.maintainer}
Installed-Size: ${kibibytes}
Depends: ${deb.depends.join(', ')}
Recommends: ${deb.recommends.join(', ')}
Section: ${deb.packageCategory}
Priority: ${deb.priority}
Description: ${linux.synopsis}
${linux.description.replace(/(.{1,78})(?: |$)/g, ' $1\n')}`;
}

/** Packs the app's folder, and gives the path of the package, which is beside it. */
export async function makeDeb(appFolder: string, { version = VERSION, quick = false } = {}): Promise<string> {
  const tree = mkdtempSync(join(dirname(appFolder), 'deb-'));
  const at = (path: string): string => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  };
  const copy = (from: string, to: string): void => cpSync(join(ROOT, from), at(to));
  try {
    await execa('cp', ['-a', '--reflink=auto', appFolder, at('opt/deskhand')]);
    symlinkSync('/opt/deskhand/deskhand', at('usr/bin/deskhand'));
    writeFileSync(at('usr/share/applications/deskhand.desktop'), menuEntry());
    copy('assets/icon.svg', 'usr/share/icons/hicolor/scalable/apps/deskhand.svg');
    for (const file of readdirSync(join(ROOT, 'assets/icons')))
      copy(`assets/icons/${file}`, `usr/share/icons/hicolor/${basename(file, '.png')}/apps/deskhand.png`);
    copy('LICENSE', 'usr/share/doc/deskhand/copyright');
    symlinkSync(`/opt/deskhand/${NOTICES}`, at(`usr/share/doc/deskhand/${NOTICES}`));
    copy('packaging/deb/apparmor-profile', 'opt/deskhand/resources/apparmor-profile');
    for (const script of ['postinst', 'postrm']) copy(`packaging/deb/${script}`, `DEBIAN/${script}`);

    const { stdout: size } = await execa('du', ['-sk', '--apparent-size', tree]);
    writeFileSync(at('DEBIAN/control'), control(version, Number.parseInt(size, 10)));
    await execa('sh', ['-c', 'find opt usr -type f -exec md5sum {} + >DEBIAN/md5sums'], { cwd: tree });
    await execa('chmod', ['-R', 'u+w,go-w,a+rX,a-s', tree]);
    // Chromium turns to this helper where it cannot have a user namespace.
    chmodSync(at('opt/deskhand/chrome-sandbox'), 0o4755);

    const file = join(dirname(appFolder), debName(version));
    const compression = ['-Zzstd', quick ? '-z1' : '-z9'];
    await execa('dpkg-deb', ['--root-owner-group', ...compression, '--build', tree, file]);
    return file;
  } finally {
    rmSync(tree, { recursive: true, force: true });
  }
}
