import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import type { PackageFacts } from '../../../shared/installs.ts';
import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { existsSync, mkdir, readdir, rm, statSync, writeFile } from '../../util/disk.ts';
import { childEnvironment } from '../../util/environment.ts';
import { waitForLock } from '../../util/lock.ts';
import { runProgram } from '../../util/run-program.ts';
import { which } from '../../util/which.ts';

/** Older lists may name versions that the sources no longer have. */
const FRESH_MS = 24 * 3600_000;
const REFRESH_MS = 90_000;
const SUGGESTIONS = 8;

/** The system's hooks want root. No setting of the system's lets an unsigned package through. */
const SETTINGS =
  `#clear APT::Update::Pre-Invoke; #clear APT::Update::Post-Invoke; #clear APT::Update::Post-Invoke-Success;
APT::Get::AllowUnauthenticated "false"; Acquire::AllowInsecureRepositories "false";
Acquire::AllowDowngradeToInsecureRepositories "false"; Acquire::Languages "none";
Acquire::IndexTargets::deb::DEP-11::DefaultEnabled "false";
APT::Install-Recommends "false"; APT::Install-Suggests "false"; APT::Cmd::Pattern-Only "true";
Dir::Cache::pkgcache "pkgcache.bin"; Dir::Cache::srcpkgcache "";
`.replaceAll('; ', ';\n');

export interface SourcePackage extends PackageFacts {
  /** The older version that the system has. */
  over?: string;
}

export interface Resolution {
  /** What the system lacks, each after those that it needs. */
  packages: SourcePackage[];
  /** The system's packages that conflict with those. */
  conflicts: string[];
}

/** The paragraphs of a control file, with field names in lower case. */
export function parseControl(text: string): Map<string, string>[] {
  const field = /^([\w-]+):[ \t]*(.*(?:\n[ \t].*)*)/gm;
  return text
    .split(/\n{2,}/)
    .map(
      (part) =>
        new Map(
          [...part.matchAll(field)].map(([, key = '', value = '']) => [key.toLowerCase(), value.trim()]),
        ),
    )
    .filter((fields) => fields.size > 0);
}

/** What apt or dpkg said was wrong, on one line. */
export function complaintIn(said: string): string {
  const lines = said.split('\n').filter((line) => /^E: |Depends: |Conflicts: |^dpkg.*error/.test(line));
  return shorten(lines.join(' ').replaceAll('E: ', '') || said, 400) || 'it gave no reason';
}

const ageOf = (path: string): number =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);

/** The system's package sources, read with no special rights. `folder` holds Deskhand's copy of their lists. */
export class Apt {
  readonly #folder: string;
  readonly #signal: AbortSignal;
  #lists: string;
  #refreshFault: string | undefined;

  private constructor(folder: string, signal: AbortSignal) {
    this.#folder = folder;
    this.#signal = signal;
    this.#lists = join(folder, 'lists');
  }

  static async open(dataFolder: string, signal: AbortSignal): Promise<Apt> {
    if (!['apt-get', 'apt-cache', 'apt-config', 'dpkg-deb'].every((program) => which(program))) {
      throw new Failure(
        'This system has no apt, and Deskhand installs packages only with that.',
        'Install the program with the system’s own package manager. A private desktop can also take an AppImage from the work folder.',
      );
    }
    const apt = new Apt(join(dataFolder, 'package-lists'), signal);
    await mkdir(join(apt.#lists, 'partial'), { recursive: true });
    const lock = await waitForLock(join(apt.#folder, 'lock'));
    await apt.#chooseLists().finally(lock.release);
    return apt;
  }

  /** The system's own lists while they are fresh, so that nothing is fetched. */
  async #chooseLists(): Promise<void> {
    const [settings, refreshed, outdated] = [
      this.#file('apt.conf'),
      this.#file('refreshed'),
      this.#file('outdated'),
    ];
    if (!existsSync(settings) || statSync(settings).size !== SETTINGS.length)
      await writeFile(settings, SETTINGS);
    const places = 'shell L Dir::State::lists/d S Dir::Etc::sourcelist/f P Dir::Etc::sourceparts/d'.split(
      ' ',
    );
    const { stdout } = await runProgram('apt-config', places, this.#options());
    const [system = '', ...sources] = [...stdout.matchAll(/^\w='(.*)'$/gm)].map(([, path = '']) => path);
    const freshWithin = Math.min(FRESH_MS, ...[outdated, ...sources].map(ageOf));
    if (ageOf(refreshed) < freshWithin) return;
    const indexes = (await readdir(system).catch(() => [])).filter((name) => /Release|_Packages/.test(name));
    if (indexes.length > 0 && ageOf(system) < freshWithin) {
      this.#lists = system;
      return;
    }
    // With these to start from, only what has changed is fetched, and there are lists when nothing can be.
    for (const name of indexes)
      await cp(join(system, name), join(this.#lists, name), { force: false, preserveTimestamps: true }).catch(
        () => {},
      );
    const { failed, stderr, timedOut } = await this.#run('apt-get', ['update'], { timeout: REFRESH_MS });
    if (failed || /^W: Failed to fetch/m.test(stderr))
      this.#refreshFault = timedOut ? 'the sources did not answer' : complaintIn(stderr);
    if (this.#refreshFault && (await readdir(this.#lists)).every((name) => !name.includes('_Packages'))) {
      throw new Failure(
        `The lists of the system’s package sources could not be fetched (${this.#refreshFault}).`,
        'Check the network and the sources, and try again.',
      );
    }
    await writeFile(refreshed, '');
  }

  /** What installing these by name would bring. Nothing, when the system has them. */
  async resolve(names: string[]): Promise<Resolution> {
    const { failed, stdout, stderr } = await this.#run('apt-get', [
      '-s',
      '--no-upgrade',
      'install',
      '--',
      ...names,
    ]);
    if (!failed) return this.#resolution(stdout);
    const [, missing, unavailable] =
      /Unable to locate package (\S+)|Package '(\S+)' has no installation/.exec(stderr) ?? [];
    const name = missing ?? unavailable;
    if (name) throw await this.#unknown(name);
    throw new Failure(
      `${names.join(', ')} cannot be installed (${complaintIn(stdout + stderr)}).`,
      'Choose another package.',
    );
  }

  /** What a file's Depends field would bring. */
  async satisfy(needs: string, file: string): Promise<Resolution> {
    const { failed, stdout, stderr } = await this.#run('apt-get', ['-s', 'satisfy', '--', needs]);
    if (!failed) return this.#resolution(stdout);
    throw new Failure(
      `${file} needs packages that the system’s sources do not have (${complaintIn(stdout + stderr)}).`,
      'Use a build of it that was made for this system.',
    );
  }

  /** Fetches packages into an empty folder, where apt checks each against the signed lists. Gives each one's file. */
  async download(packages: SourcePackage[], folder: string): Promise<string[]> {
    if (packages.length === 0) return [];
    const { failed, stderr } = await this.#run('apt-get', ['download', '--', ...packages.map(pinned)], {
      cwd: folder,
    });
    if (failed) {
      await writeFile(this.#file('outdated'), '');
      await rm(this.#file('refreshed'), { force: true });
      throw new Failure(
        `The download failed (${complaintIn(stderr)}). Nothing was installed.`,
        'Check the network and try again; the package lists are then fetched afresh.',
      );
    }
    const files = await readdir(folder);
    return packages.map(({ name }) =>
      join(folder, files.find((file) => file.startsWith(`${name}_`)) ?? name),
    );
  }

  async #resolution(simulation: string): Promise<Resolution> {
    const all = (pattern: RegExp): RegExpExecArray[] => [...simulation.matchAll(pattern)];
    const older = new Map(all(/^Inst (\S+) \[(\S+)\]/gm).map(([, name, version]) => [name, version]));
    const chosen = all(/^Conf (\S+) \((\S+)/gm).map(([, name = '', version = '']) => ({ name, version }));
    const shown =
      chosen.length > 0 ? await this.#run('apt-cache', ['show', '--', ...chosen.map(pinned)]) : undefined;
    const records = parseControl(shown?.stdout ?? '');
    const packages = chosen.map(({ name, version }) => {
      const record = records.find((each) => each.get('package') === name);
      if (/\bsnapd\b/.test(record?.get('pre-depends') ?? '')) {
        throw new Failure(
          `The package ${name} only installs a Snap, which Deskhand cannot do.`,
          'Use its maker’s .deb or AppImage. For a browser, the person can run “deskhand install-browser”.',
        );
      }
      const number = (field: string): number => Number(record?.get(field)) || 0;
      return {
        name,
        version,
        download: number('size'),
        size: number('installed-size') * 1024,
        over: older.get(name),
      };
    });
    return { packages, conflicts: all(/^Remv (\S+)/gm).map(([, name = '']) => name) };
  }

  async #unknown(name: string): Promise<Failure> {
    const words = name.split(/[+.-]+/).filter(Boolean);
    const { stdout } = await this.#run('apt-cache', ['search', '--names-only', '--', ...words]);
    const lengthOfName = (line: string): number => line.indexOf(' ');
    const alike = stdout
      .split('\n')
      .filter(Boolean)
      .sort((a, b) => lengthOfName(a) - lengthOfName(b));
    const stale = this.#refreshFault ? ` Their lists could not be refreshed (${this.#refreshFault}).` : '';
    return new Failure(
      `The system’s package sources have no package “${name}”.${stale}`,
      alike.length > 0
        ? `These have similar names: ${alike.slice(0, SUGGESTIONS).join('; ')}.`
        : 'Check its name.',
    );
  }

  #file(name: string): string {
    return join(this.#folder, name);
  }

  #options() {
    const env = childEnvironment({ LC_ALL: 'C' });
    return { env, extendEnv: false, reject: false, stdin: 'ignore', cancelSignal: this.#signal } as const;
  }

  async #run(program: string, args: string[], more: { cwd?: string; timeout?: number } = {}) {
    const own = [
      '-c',
      this.#file('apt.conf'),
      '-o',
      `Dir::Cache=${this.#folder}`,
      '-o',
      `Dir::State::lists=${this.#lists}`,
    ];
    const result = await runProgram(program, [...own, ...args], { ...this.#options(), ...more });
    this.#signal.throwIfAborted();
    return result;
  }
}

export const pinned = ({ name, version }: Pick<PackageFacts, 'name' | 'version'>): string =>
  `${name}=${version}`;
