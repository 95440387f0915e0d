import { PackageName } from '../../../shared/installs.ts';
import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { mkdir } from '../../util/disk.ts';
import { parseControl } from './apt.ts';
import { runInWorkshop } from './workshop.ts';

const DEB = 'dpkg-deb -x /package /unpacked/root && dpkg-deb -e /package /unpacked/control';

/** Its own code unpacks it. It gets a command, and its menu entry is pointed at that. */
const APPIMAGE = String.raw`set -e
app=/opt/$1; root=/unpacked/root
mkdir -p $root/opt $root/usr/bin $root/usr/share/applications; cd /unpacked
/package --appimage-extract >/dev/null
mv "$(realpath squashfs-root)" "$root$app"; test -x "$root$app/AppRun"
printf '#!/bin/sh\nAPPDIR=%s exec %s/AppRun "$@"\n' "$app" "$app" >"$root/usr/bin/$1"; chmod 755 "$root/usr/bin/$1"
cd "$root$app"; icon=$(ls ./*.png ./*.svg 2>/dev/null | head -1 | cut -c3-)
label=$(cat ./*.desktop 2>/dev/null | sed -n 's/^Name=//p' | head -1); [ -n "$label" ] || label=$1
printf '[Desktop Entry]\nType=Application\nName=%s\nExec=%s\nIcon=%s\n' "$label" "$1" "$app/$icon" >"$root/usr/share/applications/$1.desktop"`;

export const isAppImage = (file: string): boolean => /\.appimage$/i.test(file);

/** Fills `folder` with `root`, the package's files, and for a .deb with `control`, its scripts. */
export async function unpack(
  path: string,
  { name, file }: { name: string; file?: string },
  folder: string,
  signal: AbortSignal,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const { failed, stderr } = await runInWorkshop({
    mounts: ['--ro-bind', path, '/package', '--bind', folder, '/unpacked'],
    script: `(${file && isAppImage(file) ? APPIMAGE : DEB}); status=$?; chmod -R u+rwX,ug-s /unpacked; exit $status`,
    args: [name],
    signal,
  });
  if (failed) throw damaged(file ?? name, stderr);
}

function damaged(file: string, said: string): Failure {
  return new Failure(
    `${file} could not be unpacked (${shorten(said, 300) || 'it gave no reason'}). Nothing was installed.`,
    'Check that it is whole and made for this computer, and that the disk has room.',
  );
}

/** What a .deb says of itself. None of its code runs. */
export async function inspectDeb(path: string, file: string, signal: AbortSignal) {
  const { failed, stdout, stderr } = await runInWorkshop({
    mounts: ['--ro-bind', path, '/package'],
    script: 'dpkg --print-architecture && dpkg-deb -f /package',
    signal,
  });
  const [fields] = parseControl(stdout);
  if (failed || !fields) throw damaged(file, stderr);
  const field = (key: string): string => fields.get(key)?.replace(/\s+/g, ' ') ?? '';
  const [name, version, architecture] = [field('package'), field('version'), field('architecture')];
  if (!PackageName.safeParse(name).success || !/^[\w.+~:-]{1,100}$/.test(version))
    throw damaged(file, 'its name or version is not valid');
  const own = stdout.split('\n', 1)[0];
  if (architecture !== 'all' && architecture !== own)
    throw new Failure(
      `${file} is for ${shorten(architecture, 20)} computers, and this is ${own}.`,
      `Use its ${own} build.`,
    );
  const needs = [field('pre-depends'), field('depends')].filter(Boolean).join(', ');
  return { name, version, needs, size: Math.max(0, Number(field('installed-size')) || 0) * 1024 };
}
