import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import { metadata } from './config.ts';

export const TARBALL_FOLDER = `deskhand-${metadata.version}-linux-${process.arch}`;

/** Packs the app's folder, and gives the path of the archive, which is beside it. */
export async function makeTarball(appFolder: string, { quick = false } = {}): Promise<string> {
  const file = join(dirname(appFolder), `${TARBALL_FOLDER}.tar.gz`);
  await execa('tar', [
    ...['--create', '--file', file, '--use-compress-program', quick ? 'gzip -1' : 'gzip'],
    ...['--owner=0', '--group=0', '--sort=name', '--transform', `s,^[^/]*,${TARBALL_FOLDER},S`],
    ...['--directory', dirname(appFolder), basename(appFolder)],
  ]);
  return file;
}
