import { z } from 'zod';
import { shorten } from '../../../shared/text.ts';
import { readShelf } from '../../sandbox/shelf.ts';
import { type Action, customTool, type ToolProvider } from '../tool.ts';
import type { Installation } from './installation.ts';

const Input = z.object({ packages: z.array(z.string().trim().min(1).max(1000)).min(1).max(20) });

const FOR_DESKTOP =
  'Install programs on this desktop alone, with no restart, also when its network is off. Give apt package names, or the paths of .deb or AppImage files in the work folder. Name all that you need in one call, as the person is asked each time. An unknown name lists similar ones.';
const FOR_SYSTEM =
  'Install programs on this computer, by their apt package names. The system asks the person for their password. Name all that you need in one call. An unknown name lists similar ones.';

export const installTool: ToolProvider = {
  kind: 'shell',
  async open({ desktop, dataFolder }) {
    const shelf = desktop.sandbox?.shelf;
    const isThisComputer = desktop.spec.type === 'display' && desktop.programs && !desktop.reach.remote;
    if (!shelf && !isThisComputer) return undefined;
    const begun: Promise<Installation>[] = [];

    function action({ packages }: z.infer<typeof Input>): Action {
      const title = `Install ${shorten(packages.join(', '), 80)}`;
      let planned: Promise<Installation> | undefined;
      function plan(signal: AbortSignal): Promise<Installation> {
        planned ??= import('./installation.ts').then(({ onDesktop, onSystem }) =>
          shelf
            ? onDesktop(packages, desktop, { shelf, dataFolder }, signal)
            : onSystem(packages, dataFolder, signal),
        );
        begun.push(planned);
        return planned;
      }
      return {
        title,
        describe: async (signal) => ({ title, ...(await plan(signal)).description }),
        run: async (context) => (await plan(context.signal)).run(context),
      };
    }

    const added = shelf ? readShelf(shelf).programs.map(({ name }) => name) : [];
    return {
      ...customTool('install_program', shelf ? FOR_DESKTOP : FOR_SYSTEM, Input, action),
      guidance: added.length > 0 ? `Packages added to this desktop: ${added.join(', ')}.` : undefined,
      async close() {
        await Promise.allSettled(begun.map(async (planned) => (await planned).discard?.()));
      },
    };
  },
};
