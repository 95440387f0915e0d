import { net } from 'electron';
import type { Handlers } from '../../../shared/ipc/call.ts';
import type { installCalls } from '../../../shared/ipc/installs.ts';
import { Failure } from '../../../shared/problem.ts';
import { installedOn, shelfOfNamed } from '../../sandbox/shelf.ts';
import type { PanelContext } from '../context.ts';

// Loaded on first use, to keep the window's start quick.
const changes = () => import('../../sandbox/installed/changes.ts');
const browser = () => import('../../checks/install-browser.ts');

export function installHandlers({ core, quitting }: PanelContext): Handlers<typeof installCalls> {
  const dataFolder = core.paths.data;
  const placesOf = (desktop: string) => ({ dataFolder, shelf: shelfOfNamed(dataFolder, desktop) });

  async function planFor(desktop: string, name: string) {
    const { planInstall } = await import('../../sandbox/installed/plan.ts');
    const plan = await planInstall([name], placesOf(desktop), quitting);
    if (plan.programs.length === 0) throw new Failure(`This desktop has ${name} already.`);
    return plan;
  }

  return {
    listPrograms: ({ desktop }) => installedOn(placesOf(desktop).shelf),
    offerProgram: ({ desktop, name }) =>
      planFor(desktop, name).then(({ wanted, needed }) => ({ wanted, needed })),
    addProgram: async ({ desktop, name }) =>
      (await changes()).addPrograms(await planFor(desktop, name), placesOf(desktop), quitting),
    removeProgram: async ({ desktop, name }) =>
      (await changes()).removeProgram(name, placesOf(desktop).shelf, quitting),
    getBrowserOffer: async () => (await browser()).browserOffer(),
    installBrowser: async () => (await browser()).installBrowser({ fetch: net.fetch }, quitting),
  };
}
