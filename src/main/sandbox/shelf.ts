import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { InstalledProgram, PackageFacts } from '../../shared/installs.ts';
import { realPath } from '../util/folders.ts';
import type { App } from './apps.ts';

/*
 * A desktop's shelf is the folder that holds the programs added to it:
 *   programs.json  the list below. It is replaced in one step, and whatever it does not name is litter.
 *   packages/ID/   a package, unpacked
 *   layers/ID/     all of them merged and set up. The sandbox sees `layers`, read-only.
 *   locks/ID       held while a desktop shows that layer
 */

export interface StoredPackage extends PackageFacts {
  id: string;
  /** The older version that the system had. */
  over?: string;
}

export interface StoredProgram {
  /** What was asked for. */
  name: string;
  /** It and what it needs that the system lacks, each after those that it needs. */
  packages: StoredPackage[];
  buttons: App[];
  commands: string[];
}

export interface Contents {
  programs: StoredProgram[];
  layer?: string;
  /** The state of the system's packages that the layer was made for. */
  system?: number;
}

/** Where the programs of the desktop with this home are. */
export function shelfOf(home: string): string {
  return join(dirname(dirname(home)), 'programs', basename(home));
}

export function shelfOfNamed(dataFolder: string, name: string): string {
  return shelfOf(join(realPath(dataFolder), 'desktops', 'named', name.normalize()));
}

export function makeLayersFolder(shelf: string): string {
  mkdirSync(join(shelf, 'layers'), { recursive: true, mode: 0o700 });
  return join(shelf, 'layers');
}

export const listFile = (shelf: string): string => join(shelf, 'programs.json');

export function readShelf(shelf: string): Contents {
  return existsSync(listFile(shelf)) ? JSON.parse(readFileSync(listFile(shelf), 'utf8')) : { programs: [] };
}

/** The package that a name stands for. For a virtual one, apt sets up its provider last. */
export function mainPackage<Each extends { name: string }>(name: string, packages: Each[]): Each | undefined {
  return packages.find((each) => each.name === name) ?? packages.at(-1);
}

export function installedOn(shelf: string): InstalledProgram[] {
  return readShelf(shelf).programs.map(({ name, packages, buttons }) => {
    const { version = '', file } = mainPackage(name, packages) ?? {};
    const size = packages.reduce((sum, each) => sum + each.size, 0);
    return { name, version, file, size, buttons: buttons.map(({ label }) => label) };
  });
}
