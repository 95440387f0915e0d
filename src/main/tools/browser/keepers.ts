import type { DesktopSpec } from '../../../shared/tasks/desktops.ts';
import type { DesktopHost } from '../../desktop/desktop.ts';
import { Keeper } from './keeper.ts';
import { planLaunch } from './launch.ts';

/** Each desktop's keeper. */
export class Keepers {
  readonly #ofDisplays = new Map<string, Keeper>();
  /** By a private desktop's programs, which last exactly as long as it does. */
  readonly #ofPrivate = new WeakMap<object, Keeper>();

  /** Gives a sentence that says why, where there can be no browser, or undefined where no program can be started. */
  async of(
    desktop: Omit<DesktopHost, 'release'> & { spec: DesktopSpec },
    dataFolder: string,
  ): Promise<Keeper | string | undefined> {
    const { programs, reach, spec } = desktop;
    if (!programs) return undefined;
    const plan = planLaunch(desktop, dataFolder);
    if (typeof plan === 'string') return plan;
    const fresh = new Keeper(plan, { programs, workFolder: reach.workFolder });
    if (spec.type === 'display') {
      const keeper = this.#ofDisplays.get(plan.profile) ?? fresh;
      this.#ofDisplays.set(plan.profile, keeper);
      keeper.plan = plan;
      return keeper;
    }
    const keeper = this.#ofPrivate.get(programs) ?? fresh;
    this.#ofPrivate.set(programs, keeper);
    await keeper.answerLauncher();
    return keeper;
  }
}

export const keepers = new Keepers();
