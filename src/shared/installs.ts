import { z } from 'zod';
import { counted, formatBytes } from './text.ts';

/** To apt, a name that ends in a hyphen means "remove it". */
export const PackageName = z
  .string()
  .max(100)
  .regex(/^[a-z0-9][a-z0-9+.-]*[a-z0-9+]$/, 'expected a package’s name, such as galculator');

/** A package, or a file that is installed like one. */
export interface PackageFacts {
  name: string;
  version: string;
  /** In bytes. */
  download: number;
  size: number;
  /** The name of the file that it came from, which no signature vouches for. */
  file?: string;
}

/** A program that was added to a private desktop. */
export interface InstalledProgram extends Omit<PackageFacts, 'download'> {
  /** The labels of its launcher buttons. */
  buttons: string[];
}

/** What an installation would bring, for the person to agree to. */
export interface InstallOffer {
  wanted: PackageFacts[];
  needed: PackageFacts[];
}

export function offerTitle({ wanted }: InstallOffer): string {
  return wanted.map(({ name, version, file }) => file ?? `${name} ${version}`).join(', ');
}

export function offerSize({ wanted, needed }: InstallOffer): string {
  const sum = (key: 'download' | 'size'): number =>
    [...wanted, ...needed].reduce((total, each) => total + each[key], 0);
  return [
    needed.length > 0 && `${counted(needed.length, 'more package')} needed`,
    sum('download') > 0 && `${formatBytes(sum('download'))} to download`,
    `${formatBytes(sum('size'))} on disk`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function offerList({ wanted, needed }: InstallOffer): string {
  const line = ({ name, version, size, file }: PackageFacts): string =>
    `${[name, version].filter(Boolean).join(' ')} (${formatBytes(size)}${file ? `, unsigned, from ${file}` : ''})`;
  return [...wanted, ...needed].map(line).join(', ');
}
