import { join } from 'node:path';
import { Failure, parseOrFail, problemOf } from '../../shared/problem.ts';
import { NewSecret, SecretInfo } from '../../shared/secrets.ts';
import { inTurn } from '../util/waiting.ts';
import { keysToMask } from './api-key.ts';
import { readEnvironmentSecrets } from './environment-secrets.ts';
import { privateFiles } from './private-files.ts';
import { createSecretSet, type LoadedSecret, type SecretSet } from './secret-set.ts';
import type { Vault } from './vault.ts';

export { createSecretSet, type SecretSet } from './secret-set.ts';

export interface Secrets {
  /** By name, and never with a value. */
  list(): Promise<SecretInfo[]>;
  /** Adds a secret, or replaces the one of that name. */
  save(secret: NewSecret): Promise<void>;
  remove(name: string): Promise<void>;
  /** Reads every value, for one run of a task. */
  load(): Promise<SecretSet>;
  /** The values as last read, for hiding them in what is shown. Undefined when there are none. */
  known(): Promise<SecretSet | undefined>;
}

const entryFor = (name: string): string => `secret-${name}`;

function hostOf(site: string): string {
  const host = URL.parse(site.includes('://') ? site : `https://${site}`)?.host;
  if (host && !host.includes('*')) return host;
  throw new Failure('The site is not a web address.', 'Give one such as example.com, or leave it empty.');
}

export function openSecrets(dataFolder: string, vault: Vault, env: NodeJS.ProcessEnv = process.env): Secrets {
  const saved = privateFiles(join(dataFolder, 'secrets', 'named'), SecretInfo);
  const forThisRun = new Map<string, SecretInfo>();
  const change = inTurn();
  let last: Promise<SecretSet | undefined> | undefined;
  let environment: Promise<Map<string, string>> | undefined;

  /** Read once, since the file may be a pipe; after a fault it is read again, so that it can be corrected. */
  function given(): Promise<Map<string, string>> {
    environment ??= readEnvironmentSecrets(env).catch((error: unknown) => {
      environment = undefined;
      throw error;
    });
    return environment;
  }

  async function list(): Promise<SecretInfo[]> {
    const stored = await Promise.all((await saved.names()).map(saved.read));
    const infos = new Map([
      ...stored.flatMap((info) => (info ? [[info.name, info] as const] : [])),
      ...forThisRun,
    ]);
    // A value from the environment replaces a stored one, and stays tied to the same site and program.
    for (const name of (await given()).keys())
      infos.set(name, { ...infos.get(name), name, place: 'environment' });
    return [...infos.values()].sort((a, b) => a.name.localeCompare(b.name));
  }

  async function withValue(info: SecretInfo): Promise<LoadedSecret> {
    const value = (await given()).get(info.name) ?? (await vault.get(entryFor(info.name)).catch(problemOf));
    return { info, value: value ?? { cause: 'Its value is missing.', fix: 'Save it again in Settings.' } };
  }

  async function refuseIfGiven(name: string): Promise<void> {
    if (!(await given()).has(name)) return;
    throw new Failure(
      `The secret “${name}” comes from the environment that Deskhand was started in.`,
      `Change DESKHAND_SECRET_${name} or the secrets file, and start Deskhand again.`,
    );
  }

  return {
    list,
    save: (secret) =>
      change(async () => {
        const { name, value, site, program, place } = parseOrFail(NewSecret, secret, 'The secret');
        const info = { name, ...(site && { site: hostOf(site) }), ...(program && { program }), place };
        await refuseIfGiven(name);
        await vault.set(entryFor(name), value, place);
        if (place === 'memory') forThisRun.set(name, info);
        else forThisRun.delete(name);
        await (place === 'memory' ? saved.remove(name) : saved.write(name, info));
        last = undefined;
      }),
    remove: (name) =>
      change(async () => {
        await refuseIfGiven(name);
        forThisRun.delete(name);
        await saved.remove(name);
        last = undefined;
        await vault.delete(entryFor(name));
      }),
    async load() {
      const keys = await keysToMask(vault, env);
      // In turn, so that what was read before a change is not remembered after it.
      return change(async () => {
        const set = createSecretSet(await Promise.all((await list()).map(withValue)), keys);
        last = Promise.resolve(set.infos.length > 0 ? set : undefined);
        return set;
      });
    },
    known() {
      // A faulty secrets file stops tasks, and must not keep the history from being read.
      last ??= list().then(
        async (infos) =>
          infos.length > 0 ? createSecretSet(await Promise.all(infos.map(withValue))) : undefined,
        () => undefined,
      );
      return last;
    },
  };
}
