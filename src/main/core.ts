import { mayInclude, OnHold } from '../shared/losses.ts';
import { Failure } from '../shared/problem.ts';
import { KEY_VARIABLES, needsKey } from '../shared/tasks/providers.ts';
import { openRuleBook, type RuleBook } from './approval/rule-book.ts';
import type { Connectors } from './connectors/connectors.ts';
import { createDesktops, type Desktops } from './desktop/desktops.ts';
import { type History, maskedHistory } from './history/masked-history.ts';
import type { ModelClient } from './model/client.ts';
import { chosenProvider, type Route, routeFor } from './model/route.ts';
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
  /** Loaded on first use. */
  connectors(): Promise<Connectors>;
  /** A client for the key given, or else the one in use. Throws a Failure when there is none. */
  openClient(key?: string): Promise<ModelClient>;
  /** Stops this process's tasks, and ends all that it started. */
  close(): Promise<void>;
}

export async function openCore({ env = process.env, fetch, opening }: CoreOptions = {}): Promise<Core> {
  const paths = findPaths(env);
  const store = await (opening ?? openStore(paths.data));
  const vault = openVault(paths.data, { env });
  const apiKey = openApiKey(vault, env, async () => chosenProvider(await readSettings(store), env));
  const secrets = openSecrets(paths.data, vault, env);
  const rules = openRuleBook(store);
  const desktops = createDesktops(paths.data, async (desktop) =>
    (await import('./tools/browser/keepers.ts')).keepers.of(desktop, paths.data),
  );

  const readRoute = async (): Promise<Route> => routeFor(await readSettings(store), env);

  async function clientFor(route: Route, given?: string): Promise<ModelClient> {
    const { provider, baseUrl, obstacle } = route;
    const key = given === undefined ? await apiKey.get(provider) : cleanApiKey(given);
    if (!key && needsKey(provider)) {
      throw new Failure(
        'There is no API key.',
        `Set ${KEY_VARIABLES[provider][0]}, or enter a key in Deskhand’s Settings.`,
        { remedy: 'settings' },
      );
    }
    if (obstacle) throw obstacle;
    // The person may have chosen a gateway or another provider, and nothing must go to the default one.
    const isDefault = provider === 'anthropic' && !baseUrl;
    if (
      isDefault &&
      (await store.losses()).some((loss) => mayInclude(loss, 'provider', 'baseUrl', 'baseUrlRefused'))
    )
      throw new OnHold();
    // The SDK is loaded on first use, to keep the window's start quick.
    const { createClient } = await import('./model/client.ts');
    return createClient({ route, apiKey: key, env, fetch });
  }

  const openClient = async (key?: string): Promise<ModelClient> => clientFor(await readRoute(), key);
  const routines = openRoutines(paths, store, secrets, openClient);
  const connectors = async (): Promise<Connectors> =>
    new (await import('./connectors/connectors.ts')).Connectors({ store, secrets, vault, rules, env });
  const runner = new Runner({
    connectors,
    paths,
    store,
    secrets,
    rules,
    desktops,
    routines,
    readRoute,
    openClient: clientFor,
  });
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
    connectors,
    openClient,
    async close() {
      await runner.close();
      await desktops.close();
      await store.close();
    },
  };
}
