// Packs what is in out/. Run it through scripts/dist, which builds first.
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { which } from '../src/main/util/which.ts';
import { APP_FOLDER, electronBuilder, makeAppFolder } from './app-folder.ts';
import { config, metadata, ROOT } from './config.ts';
import { makeDeb } from './deb.ts';
import { makeTarball } from './tarball.ts';

const TARGETS = config.linux.target;
const FLAGS = ['--allow-test-electron', '--quick'];

const args = process.argv.slice(2);
const named = TARGETS.filter((target) => args.includes(target));
const quick = args.includes('--quick');

function refuse(message: string, code = 1): never {
  console.error(message);
  process.exit(code);
}

if (args.some((arg) => ![...TARGETS, ...FLAGS].includes(arg))) {
  refuse(`Usage: npm run dist -- ${[...TARGETS, ...FLAGS].map((word) => `[${word}]`).join(' ')}`, 2);
}

// Electron's own builds have these graphics libraries. conda-forge's lacks them, and its binary has been edited.
const isOfficial = ['libEGL.so', 'libGLESv2.so'].every((name) =>
  existsSync(join(ROOT, 'node_modules/electron/dist', name)),
);
if (!isOfficial && !args.includes('--allow-test-electron')) {
  refuse(`This Electron is not the official build, so it is fit for tests but not for a release.
To get the official one: rm node_modules/electron/dist && npm run build
To make packages for testing: npm run dist -- --allow-test-electron`);
}

/** Skipping a package is an error only when it was asked for by name. */
function skip(target: string, why: string): string {
  if (named.includes(target)) process.exitCode = 1;
  return `No ${target} was made: ${why}.`;
}

async function pack(target: string): Promise<string> {
  const made = (file: string): string => `Made ${relative(ROOT, file)}`;
  if (target === 'tar.gz') return made(await makeTarball(APP_FOLDER, { quick }));
  if (target === 'deb')
    return which('dpkg-deb') ? made(await makeDeb(APP_FOLDER, { quick })) : skip(target, 'it needs dpkg-deb');
  const name = `deskhand-${metadata.version}-${process.arch}.AppImage`;
  return electronBuilder(target, '--prepackaged', APP_FOLDER, `-c.appImage.artifactName=${name}`).then(
    () => `${made(join(ROOT, 'dist', name))}, which no test covers`,
    () => skip(target, 'electron-builder has to download its tools, and says above what went wrong'),
  );
}

await makeAppFolder();
const outcomes: string[] = [];
for (const target of named.length > 0 ? named : TARGETS) {
  console.log(`Packing the ${target}…`);
  outcomes.push(await pack(target));
}
console.log(outcomes.join('\n'));
if (!isOfficial) console.log('These hold an Electron that is only for tests. Do not release them.');
