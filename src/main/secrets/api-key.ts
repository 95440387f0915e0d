import { Failure, problemOf } from '../../shared/problem.ts';
import type { KeyPlace } from '../../shared/secrets.ts';
import type { KeyStatus } from '../../shared/tasks/settings.ts';
import type { Vault } from './vault.ts';

export const API_KEY_ENTRY = 'api-key';

export interface ApiKey {
  /** The key in use, or undefined when there is none. ANTHROPIC_API_KEY comes before a saved one. */
  get(): Promise<string | undefined>;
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
    .replace(/^((export\s+)?ANTHROPIC_API_KEY\s*=|x-api-key:|(Authorization:\s*)?Bearer\s)\s*/i, '')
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

export function openApiKey(vault: Vault, env: NodeJS.ProcessEnv = process.env): ApiKey {
  const fromEnvironment = (): string | undefined => env.ANTHROPIC_API_KEY?.trim() || undefined;

  async function status(): Promise<KeyStatus> {
    const [source, keyringAvailable] = await Promise.all([
      // With a damaged record, Settings must still open and offer to save a key.
      fromEnvironment() ? ('environment' as const) : vault.placeOf(API_KEY_ENTRY).catch(() => null),
      vault.keyringAvailable(),
    ]);
    return { source, keyringAvailable };
  }

  return {
    status,
    async get() {
      const given = fromEnvironment();
      if (given) return cleanApiKey(given, 'The key in ANTHROPIC_API_KEY');
      return vault.get(API_KEY_ENTRY).catch((error: unknown) => {
        const { cause, fix } = problemOf(error);
        throw new Failure(`The saved API key could not be read. ${cause}`, fix, { remedy: 'settings' });
      });
    },
    async save(key, place) {
      await vault.set(API_KEY_ENTRY, cleanApiKey(key), place);
      return status();
    },
    async forget() {
      await vault.delete(API_KEY_ENTRY);
      return status();
    },
  };
}
