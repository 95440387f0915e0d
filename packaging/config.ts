import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

/** The parts of electron-builder.yml that the packing reads. */
interface Config {
  productName: string;
  linux: {
    target: string[];
    category: string;
    maintainer: string;
    synopsis: string;
    description: string;
    desktop: { entry: Record<string, string> };
  };
  deb: { packageCategory: string; priority: string; depends: string[]; recommends: string[] };
}

export const ROOT = join(import.meta.dirname, '..');
export const ELECTRON_VERSION = readFileSync(join(ROOT, '.electron-version'), 'utf8').trim();
export const config: Config = parse(readFileSync(join(ROOT, 'electron-builder.yml'), 'utf8'));
export const metadata: { version: string; dependencies: Record<string, string> } = JSON.parse(
  readFileSync(join(ROOT, 'package.json'), 'utf8'),
);
