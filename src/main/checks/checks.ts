import { holdsTasks, OnHold } from '../../shared/losses.ts';
import { Failure, problemOf } from '../../shared/problem.ts';
import type { SystemCheck } from '../../shared/system.ts';
import { PROVIDER_NAMES } from '../../shared/tasks/providers.ts';
import { lossText } from '../../shared/wording/losses.ts';
import type { Core } from '../core.ts';
import { checkSandbox } from '../desktop/private/private-desktops.ts';
import { asListed } from '../model/listing.ts';
import { listDisplays } from '../screen/displays.ts';
import { readLosses } from '../store/lost-limits.ts';
import { readSettings } from '../store/settings.ts';
import { checkSystem } from './system.ts';

const KEY_SOURCES = {
  environment: 'From the environment.',
  unneeded: 'None is set, so the system’s sign-in is used, if any.',
  keyring: 'In the system keyring.',
  file: 'In a file that only you can read.',
  memory: 'Kept for this run only.',
};

/** `look` gives the detail when all is well, and throws when it is not. */
async function check(
  id: string,
  label: string,
  otherwise: 'warning' | 'missing',
  look: () => Promise<string>,
): Promise<SystemCheck> {
  try {
    return { id, label, status: 'ok', detail: await look(), fix: '' };
  } catch (error) {
    const { cause, fix } = problemOf(error);
    return { id, label, status: otherwise, detail: cause, fix };
  }
}

/** The checks of this machine alone, which the first run shows before there is a key. */
export async function machineChecks(): Promise<SystemCheck[]> {
  const sandbox = check('sandbox', 'Sandbox', 'warning', async () => {
    const problem = await checkSandbox();
    if (problem) throw Failure.of(problem);
    return 'Private desktops can be confined.';
  });
  return [...(await checkSystem()), await sandbox];
}

/** Everything that `deskhand doctor` looks at. A data folder that cannot be opened is one of the findings. */
export async function runChecks(opening: Promise<Core>, { aim = false } = {}): Promise<SystemCheck[]> {
  const data = check('data', 'Data folder', 'missing', async () => {
    const { store } = await opening;
    if (!(await store.hasRoom()))
      throw new Failure(`The disk that holds ${store.folder} is full.`, 'Free some space.');
    await store.check();
    const losses = await readLosses(store);
    if (losses.some(holdsTasks)) throw new Failure(lossText(losses), new OnHold().message);
    return losses.length > 0 ? lossText(losses) : store.folder;
  });
  const displays = check('displays', 'Existing displays', 'warning', async () => {
    const found = (await listDisplays()).map(
      ({ display, size }) => `${display} (${size.width}x${size.height})`,
    );
    return found.join(', ') || 'None is reachable. Private desktops need none.';
  });
  const [machine, ...others] = await Promise.all([machineChecks(), displays, data]);
  return [
    ...machine,
    ...others,
    ...((await data).status === 'ok' ? await apiChecks(await opening, aim) : []),
  ];
}

async function apiChecks({ store, apiKey, openClient }: Core, aim: boolean): Promise<SystemCheck[]> {
  const key = await check('key', 'API key', 'missing', async () => {
    await openClient();
    const { source, variable } = await apiKey.status();
    return variable ? `From ${variable}.` : KEY_SOURCES[source ?? 'memory'];
  });
  if (key.status !== 'ok') return [key];
  const [client, { model: id }] = await Promise.all([openClient(), readSettings(store)]);
  const { provider } = client.route;
  const label = provider === 'anthropic' ? 'Claude API' : PROVIDER_NAMES[provider];
  const api = await check('api', label, 'missing', async () => {
    await client.test(id);
    return `${client.baseUrl} accepts the key.`;
  });
  if (api.status !== 'ok') return [key, api];
  const model = await check('model', 'Model', aim ? 'missing' : 'warning', async () => {
    const { model, warning } = asListed(client.route.model(id), await client.lookUp(id));
    if (aim) return (await import('./aim.ts')).checkAim(client, id);
    if (warning) throw new Failure(warning, 'The default model is in Settings.');
    return client.route.wireId(model.id);
  });
  return [key, api, model];
}
