import { mayInclude, OnHold } from '../shared/losses.ts';
import { Failure, parseOrFail } from '../shared/problem.ts';
import { BaseUrl } from '../shared/tasks/settings.ts';
import { openRuleBook, type RuleBook } from './approval/rule-book.ts';
import { createDesktops, type Desktops } from './desktop/desktops.ts';
import { type History, maskedHistory } from './history/masked-history.ts';
import type { ModelClient } from './model/client.ts';
import { Runner } from './queue/runner.ts';
import { openRoutines, type Routines } from './routines/routines.ts';
import { type ApiKey, cleanApiKey, openApiKey } from './secrets/api-key.ts';
import { openSecrets, type Secrets } from './secrets/secrets.ts';
import { openVault } from './secrets/vault.ts';
import { readSettings } from './store/settings.ts';
import { openStore, type Store } from './store/store.ts';
import { findPaths, type Paths } from './util/paths.ts';

export interface CoreOptions {
  /** A store that is already opening. */
  opening?: Promise<Store>;
  env?: NodeJS.ProcessEnv;
  /** How requests reach the API. */
  fetch?: typeof fetch;
}

/** Everything that the window and the commands share. */
export interface Core {
  paths: Paths;
  store: Store;
  history: History;
  apiKey: ApiKey;
  secrets: Secrets;
  rules: RuleBook;
  desktops: Desktops;
  routines: Routines;
  runner: Runner;
  /** A client for the key given, or else the one in use. Throws a Failure when there is none. */
  openClient(key?: string): Promise<ModelClient>;
  /** Stops this process's tasks, and ends all that it started. */
  close(): Promise<void>;
}

export async function openCore({ env = process.env, fetch, opening }: CoreOptions = {}): Promise<Core> {
  const paths = findPaths(env);
  const store = await (opening ?? openStore(paths.data));
  const vault = openVault(paths.data, { env });
  const apiKey = openApiKey(vault, env);
  const secrets = openSecrets(paths.data, vault, env);
  const rules = openRuleBook(store);
  const desktops = createDesktops(paths.data, async (desktop) =>
    (await import('./tools/browser/keepers.ts')).keepers.of(desktop, paths.data),
  );

  async function openClient(given?: string): Promise<ModelClient> {
    const key = given === undefined ? await apiKey.get() : cleanApiKey(given);
    if (!key) {
      throw new Failure(
        'There is no API key.',
        'Set ANTHROPIC_API_KEY, or enter a key in Deskhand’s Settings.',
        { remedy: 'settings' },
      );
    }
    const override = parseOrFail(BaseUrl, env.ANTHROPIC_BASE_URL ?? '', 'ANTHROPIC_BASE_URL');
    const { baseUrl, baseUrlRefused } = override
      ? { baseUrl: override, baseUrlRefused: false }
      : await readSettings(store);
    if (baseUrlRefused) {
      throw new Failure(
        'The Base URL was refused, so the key was sent nowhere.',
        'Put the Base URL right in Settings.',
        { remedy: 'settings' },
      );
    }
    // The key may be a gateway's, which must not go to the default host.
    if (!baseUrl && (await store.losses()).some((loss) => mayInclude(loss, 'baseUrl', 'baseUrlRefused')))
      throw new OnHold();
    // The SDK is loaded on first use, to keep the window's start quick.
    const { createClient } = await import('./model/client.ts');
    return createClient({ apiKey: key, baseUrl, fetch });
  }

  const routines = openRoutines(paths, store, secrets);
  const runner = new Runner({ paths, store, secrets, rules, desktops, routines, openClient });
  return {
    paths,
    store,
    history: maskedHistory(store, secrets.known),
    apiKey,
    secrets,
    rules,
    desktops,
    routines,
    runner,
    openClient,
    async close() {
      await runner.close();
      await desktops.close();
      await store.close();
    },
  };
}
