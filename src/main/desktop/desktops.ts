import { homedir } from 'node:os';
import type { ToolPlace } from '../../shared/tasks/desktops.ts';
import { type TaskOptions, toolPlaceFor } from '../../shared/tasks/tasks.ts';
import { localFiles } from '../files/local.ts';
import type { Staging } from '../files/staging/settle.ts';
import { filesThrough } from '../files/through-programs.ts';
import { assertTakesFiles, givenFilesBriefing } from '../files/work/given.ts';
import { localPrograms } from '../programs/local.ts';
import { type Prefixed, prefixedPrograms } from '../programs/prefixed.ts';
import type { Desktop, DesktopHost, FindBlocked } from './desktop.ts';
import { openExisting } from './existing.ts';
import { createPrivateDesktops, type Prepare, type PrivateDesktops } from './private/private-desktops.ts';

export interface DesktopRequest {
  session: string;
  options: Pick<TaskOptions, 'desktop' | 'capture' | 'input' | 'toolPlace' | 'files'>;
  workFolder: string;
  /** With it, a sandboxed desktop stages the session's files. */
  staging?: Staging;
  /** With it, a sandboxed desktop hides what is blocked before its folders come into sight. */
  findBlocked?: FindBlocked;
  /** From the settings, by display. */
  toolPlaces: Record<string, ToolPlace>;
}

export interface Desktops {
  private: PrivateDesktops;
  /** Throws DesktopBusy while another task has it. */
  acquire(request: DesktopRequest, signal: AbortSignal): Promise<Desktop>;
  /** Ends every private desktop, and every program that a task started. */
  close(): Promise<void>;
}

export function createDesktops(dataFolder: string, prepare?: Prepare): Desktops {
  const privateDesktops = createPrivateDesktops({ dataFolder, prepare });
  const local = localPrograms({ cwd: homedir(), env: { WAYLAND_DISPLAY: undefined } });

  const prefixed = new Map<string, Prefixed>();

  async function through(prefix: string, display: string): Promise<Prefixed> {
    const key = `${display} ${prefix}`;
    const far = prefixed.get(key) ?? (await prefixedPrograms(prefix, { display }));
    prefixed.set(key, far);
    return far;
  }

  function openHost(
    { session, options, workFolder, staging, findBlocked, toolPlaces }: DesktopRequest,
    signal: AbortSignal,
  ) {
    const spec = options.desktop;
    if (spec.type === 'private')
      return privateDesktops.acquire(spec, { session, workFolder, staging, findBlocked }, signal);
    const place = toolPlaceFor(options, toolPlaces);
    if (options.files?.length) assertTakesFiles(options, toolPlaces);
    return openExisting(spec, { place, workFolder, local, through });
  }

  return {
    private: privateDesktops,
    async acquire(request, signal) {
      const host = await openHost(request, signal);
      try {
        const { files } = request.options;
        const given = givenFilesBriefing(dataFolder, request.session, files);
        const briefing = [host.briefing, given].filter(Boolean).join('\n\n');
        return await equip({ ...host, briefing }, request.options);
      } catch (error) {
        await host.release();
        throw error;
      }
    },
    async close() {
      const all = [local, ...[...prefixed.values()].map(({ programs }) => programs)];
      await Promise.allSettled([privateDesktops.closeAll(), ...all.map((programs) => programs.close())]);
    },
  };
}

async function equip(
  host: DesktopHost,
  { desktop: spec, capture, input }: DesktopRequest['options'],
): Promise<Desktop> {
  const { address, programs, reach } = host;
  // Loaded on first use, to keep the window's start quick.
  const [{ openTargets }, { openScreen }] = await Promise.all([
    import('../screen/accessibility/targets.ts'),
    import('../screen/screen.ts'),
  ]);
  const targets = await openTargets(address, host.accessibilityBus);
  const monitor = spec.type === 'display' ? spec.monitor : undefined;
  const screen = await openScreen(address, { monitor, capture, input, pid: host.pid }).catch(
    async (error: unknown) => {
      await targets.close();
      throw error;
    },
  );
  return {
    ...host,
    spec,
    screen,
    targets,
    files: programs && (reach.sandboxed || reach.remote ? filesThrough(programs) : localFiles()),
    gone: AbortSignal.any([host.gone, screen.gone]),
    async release() {
      await Promise.allSettled([screen.close(), targets.close()]);
      await host.release();
    },
  };
}
