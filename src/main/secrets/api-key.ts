import { Failure, problemOf } from '../../shared/problem.ts';
import type { KeyPlace } from '../../shared/secrets.ts';
import { KEY_VARIABLES, needsKey, Provider } from '../../shared/tasks/providers.ts';
import type { KeyStatus } from '../../shared/tasks/settings.ts';
import type { Vault } from './vault.ts';

const entryOf = (provider: Provider): string =>
  provider === 'anthropic' ? 'api-key' : `api-key-${provider}`;

/** Each provider has a key of its own, so that none is sent to another. All but `get` are for the chosen one. */
export interface ApiKey {
  /** Undefined when there is none. The environment comes before a saved one. */
  get(provider: Provider): Promise<string | undefined>;
  status(): Promise<KeyStatus>;
  save(key: string, place: KeyPlace): Promise<KeyStatus>;
  forget(): Promise<KeyStatus>;
}

const COPY_AGAIN = 'Copy the whole key again, and nothing else.';

/**
 * Takes off what copying adds to a key: invisible characters, line breaks, quotes, and the name of its
 * variable or header. Anything else that cannot be part of a key is refused.
 */
export function cleanApiKey(pasted: string, what = 'The API key'): string {
  const key = pasted
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .trim()
    .replace(
      /^((export\s+)?[A-Z]+(_[A-Z]+)*_(KEY|TOKEN|BEDROCK)\s*=|x-api-key:|(Authorization:\s*)?Bearer\s)\s*/i,
      '',
    )
    .replace(/^["'`“‘]\s*(.*?)\s*["'`”’]$/s, '$1')
    .replace(/\s*[\r\n]\s*/g, '');
  if (!key) throw new Failure(`${what} is empty.`, COPY_AGAIN);
  if (/…|\.\.\.|[•*]{3}/.test(key)) {
    throw new Failure(
      `${what} is a shortened form, with part of it hidden.`,
      'Use the whole key, or create a new one.',
    );
  }
  if (/\s/.test(key)) throw new Failure(`${what} has a space in it.`, COPY_AGAIN);
  const stray = /[^!-~]/u.exec(key)?.[0].codePointAt(0);
  if (stray !== undefined) {
    const code = stray.toString(16).toUpperCase().padStart(4, '0');
    throw new Failure(`${what} has a character that no key has (U+${code}).`, COPY_AGAIN);
  }
  return key;
}

export function openApiKey(vault: Vault, env: NodeJS.ProcessEnv, chosen: () => Promise<Provider>): ApiKey {
  const variableOf = (provider: Provider) => KEY_VARIABLES[provider].find((name) => env[name]?.trim());

  async function status(): Promise<KeyStatus> {
    const provider = await chosen();
    const variable = variableOf(provider);
    const [source, keyringAvailable] = await Promise.all([
      // With a damaged record, Settings must still open and offer to save a key.
      variable ? ('environment' as const) : vault.placeOf(entryOf(provider)).catch(() => null),
      vault.keyringAvailable(),
    ]);
    return {
      provider,
      source: source ?? (needsKey(provider) ? null : 'unneeded'),
      variable,
      keyringAvailable,
    };
  }

  return {
    status,
    async get(provider) {
      const variable = variableOf(provider);
      if (variable) return cleanApiKey(env[variable] ?? '', `The key in ${variable}`);
      return vault.get(entryOf(provider)).catch((error: unknown) => {
        const { cause, fix } = problemOf(error);
        throw new Failure(`The saved API key could not be read. ${cause}`, fix, { remedy: 'settings' });
      });
    },
    async save(key, place) {
      await vault.set(entryOf(await chosen()), cleanApiKey(key), place);
      return status();
    },
    async forget() {
      await vault.delete(entryOf(await chosen()));
      return status();
    },
  };
}

/** Every provider's keys, in use or not, since a command could print a file or its environment. */
export async function keysToMask(vault: Vault, env: NodeJS.ProcessEnv): Promise<string[]> {
  const variables = [...Object.values(KEY_VARIABLES).flat(), 'AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN'];
  async function saved(provider: Provider): Promise<string | undefined> {
    const isHidden = KEY_VARIABLES[provider].some((name) => env[name]?.trim());
    // Nobody is asked to unlock the keyring for a key that the environment replaces.
    return isHidden && (await vault.placeOf(entryOf(provider))) !== 'file'
      ? undefined
      : vault.get(entryOf(provider));
  }
  const keys = await Promise.allSettled([
    ...variables.map(async (name) => env[name] && cleanApiKey(env[name])),
    ...Provider.options.map(saved),
  ]);
  return keys.flatMap((key) => (key.status === 'fulfilled' && key.value ? [key.value] : []));
}
