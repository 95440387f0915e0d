import { join } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { runInWorkshop } from './workshop.ts';

/**
 * In a folder that holds `layer`, this makes `view`, a system that can be written to, and what is written lands in
 * `written`. A folder of root's can only be written to once `written` has one of its own by that name. Only what
 * anyone may read is taken from /etc.
 */
const VIEW = `
umask 022
mkdir -p layer/usr layer/etc layer/opt layer/var/lib view/usr view/opt view/var written/usr written/etc written/opt written/var/lib/dpkg work/usr work/opt work/var
(cd /usr && { find . -maxdepth 3 -path ./share/doc -prune -o -type d -print0; find share/man -type d -print0; } 2>/dev/null || :) | (cd written/usr && xargs -0 mkdir -p)
(cd /etc && find . ! -perm -o=r -prune -o -print0 2>/dev/null | tar -c --null --no-recursion -T - 2>/dev/null) | tar -x --no-same-owner -C written/etc
cp -Rn layer/etc/. written/etc || :
cp -R /var/lib/dpkg/alternatives written/var/lib/dpkg 2>/dev/null || :
mount -n -t overlay -o userxattr,lowerdir=layer/usr:/usr,upperdir=written/usr,workdir=work/usr overlay view/usr
for name in opt var; do
  mount -n -t overlay -o userxattr,lowerdir=layer/$name,upperdir=written/$name,workdir=work/$name overlay view/$name
done`;

/** A private desktop has no services, other users or package database for these to work on. */
const SKIPPED = `ldconfig dpkg-trigger dpkg-maintscript-helper dpkg-statoverride py3compile pypy3compile systemctl
  deb-systemd-helper deb-systemd-invoke systemd-tmpfiles systemd-sysusers invoke-rc.d update-rc.d apparmor_parser
  udevadm adduser addgroup useradd groupadd usermod chown chgrp setcap fc-cache update-icon-caches`;

/** Runs each package's own script, then what dpkg's triggers would. It prints the names of those that failed. */
const SET_UP = `
mkdir -p /tmp/bin /var/cache/debconf /var/lib/ucf/cache /var/lib/misc /var/log /var/tmp /run
for name in ${SKIPPED.replace(/\s+/g, ' ')}; do ln -s /bin/true /tmp/bin/$name; done
export PATH=/tmp/bin:$PATH DEBIAN_FRONTEND=noninteractive PKGSYSTEM_ENABLE_FSYNC=0 DPKG_MAINTSCRIPT_NAME=postinst
export DPKG_MAINTSCRIPT_ARCH=$(dpkg --print-architecture) DPKG_ADMINDIR=/var/lib/dpkg DPKG_ROOT=
for name; do
  [ -x /control/$name/postinst ] || continue
  DPKG_MAINTSCRIPT_PACKAGE=$name timeout 120 /control/$name/postinst configure '' >/tmp/said 2>&1 || echo "$name $(tail -1 /tmp/said | head -c 300)"
done
index() { folder=$1; shift; [ ! -d /layer$folder ] || [ ! -x "$(command -v $1)" ] || "$@" >/dev/null 2>&1; }
for lib in /usr/lib/*-linux-*; do
  index /usr/share/glib-2.0/schemas $lib/glib-2.0/glib-compile-schemas /usr/share/glib-2.0/schemas
  index $lib/gio/modules $lib/glib-2.0/gio-querymodules $lib/gio/modules
  index $lib/gdk-pixbuf-2.0 $lib/gdk-pixbuf-2.0/gdk-pixbuf-query-loaders --update-cache
  index $lib/gtk-3.0/3.0.0/immodules $lib/libgtk-3-0*/gtk-query-immodules-3.0 --update-cache
done
index /usr/share/mime/packages update-mime-database /usr/share/mime
index /usr/share/applications update-desktop-database /usr/share/applications
:`;

/**
 * Does for the files in `folder`/layer what installing them would, and leaves the outcome in `folder`/written.
 * Gives a sentence for each package whose script failed.
 */
export async function setUpLayer(
  folder: string,
  packages: { name: string; scripts?: string }[],
  signal: AbortSignal,
): Promise<string[]> {
  const bind = (from: string, to: string): string[] => ['--bind', join(folder, from), to];
  const { failed, stdout, stderr } = await runInWorkshop({
    before: { script: VIEW, cwd: folder },
    mounts: [
      ...['usr', 'opt', 'var'].flatMap((name) => bind(`view/${name}`, `/${name}`)),
      ...bind('written/etc', '/etc'),
      ...['--ro-bind', join(folder, 'layer'), '/layer'],
      ...['status', 'info'].flatMap((name) => [
        '--ro-bind-try',
        `/var/lib/dpkg/${name}`,
        `/var/lib/dpkg/${name}`,
      ]),
      ...packages.flatMap(({ name, scripts }) => (scripts ? ['--ro-bind', scripts, `/control/${name}`] : [])),
    ],
    script: SET_UP,
    args: packages.map(({ name }) => name),
    signal,
  });
  if (failed) {
    throw new Failure(
      `The programs could not be set up (${shorten(stderr, 300) || 'it gave no reason'}). Nothing was changed.`,
      'It needs Linux 5.11 or later, and Deskhand’s data folder on a local disk with room.',
    );
  }
  return [...stdout.matchAll(/^(\S+) (.*)$/gm)].map(
    ([, name, said]) => `The set-up script of ${name} failed (${said || 'it gave no reason'}).`,
  );
}
