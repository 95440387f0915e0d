import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

export const BUNDLED_NOTICES = 'licences.txt';
export const SEPARATOR = `\n\n${'~'.repeat(79)}\n\n`;

/** A package's name and licence, and the full text of its licence and notice files. */
export function noticeOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|.*notice)/i.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), 'utf8').trim());
  // Old packages give the licence as a list or an object, which Vite's own `build.license` cannot read.
  const licence = [license ?? 'not stated'].flat().map((each) => each.type ?? each);
  const body =
    texts.length > 0 ? texts : [`It has no licence file. Author: ${author?.name ?? author ?? 'not stated'}`];
  return [`${name} ${version} (${licence.join(', ')})`, ...body].join('\n\n');
}

/** Writes, beside one part of the build, the notices of the packages that went into it. */
export function bundledNotices(): Plugin {
  return {
    name: 'bundled-notices',
    generateBundle(_options, bundle) {
      const folders = Object.values(bundle)
        .flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []))
        .flatMap((id) => /^\/.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []);
      const source = [...new Set(folders)].map(noticeOf).sort().join(SEPARATOR);
      this.emitFile({ type: 'asset', fileName: BUNDLED_NOTICES, source });
    },
  };
}
