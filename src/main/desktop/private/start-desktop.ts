import { setMaxListeners } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import type { PrivateDesktopSpec } from '../../../shared/tasks/desktops.ts';
import type { Programs } from '../../programs/programs.ts';
import { findApps } from '../../sandbox/apps.ts';
import { canConfine, runsConfinedCode } from '../../sandbox/confinement.ts';
import { pinSocket, reserveDisplay } from '../../sandbox/display-number.ts';
import { type DomainRule, rulesOf } from '../../sandbox/domains.ts';
import { Gate } from '../../sandbox/gate.ts';
import { attachShelf } from '../../sandbox/installed/attach.ts';
import { Mounts } from '../../sandbox/mounts.ts';
import { planProxy, startProxy } from '../../sandbox/proxy.ts';
import { type Folders, INIT, INSIDE, SPAWNER_PROGRAM, sandboxCommand } from '../../sandbox/sandbox.ts';
import { missingParts, trySandbox } from '../../sandbox/sandbox-check.ts';
import { startServices } from '../../sandbox/services.ts';
import { desktopEnvironment, type Setup, SPAWNER_SCRIPT, writeSetup } from '../../sandbox/setup.ts';
import { shelfOf } from '../../sandbox/shelf.ts';
import { connectSpawner } from '../../sandbox/spawner.ts';
import { type Supervisor, startSupervisor } from '../../sandbox/supervisor.ts';
import { unlessAborted } from '../../util/waiting.ts';
import type { DesktopHost } from '../desktop.ts';
import { briefing } from './briefing.ts';
import type { StagedFolders } from './staged-folders.ts';

const START_MS = 60_000;
/**
 * A browser may stay to ask about a download or an unsaved page. Left alone, Chromium writes new cookies within 30 s and
 * Firefox within 15 s.
 */
const BROWSER_QUIT_MS = 35_000;

export interface RunningDesktop {
  host: Omit<DesktopHost, 'release'> & { programs: Programs };
  /** The process from which all the desktop's programs descend. */
  pid: number;
  folders?: StagedFolders;
  /** Asks browsers to quit, then ends everything. It also clears up after a desktop that has died. */
  close(): Promise<void>;
}

export interface DesktopPlan {
  spec: PrivateDesktopSpec;
  /** All three exist, and are real paths. */
  home: string;
  workFolder: string;
  dataFolder: string;
  /** Set when its files are staged. Whoever made them closes them. */
  folders?: StagedFolders;
}

/** Throws what can be known to be wrong before anything starts, and gives where programs may connect. */
export function checkSpec(spec: PrivateDesktopSpec): DomainRule[] | undefined {
  if (!spec.sandbox && spec.network.mode !== 'on') {
    throw new Failure(
      'The network cannot be limited without the sandbox.',
      'Turn the sandbox on, or set the network to on.',
    );
  }
  const rules = spec.sandbox ? rulesOf(spec.network) : undefined;
  const missing = missingParts(spec);
  if (missing) throw Failure.of(missing);
  return rules;
}

/** Makes the desktop's folder and display number, and starts the spawner under a supervisor that removes them. */
function launch(
  plan: DesktopPlan,
  parts: Pick<Setup, 'apps' | 'proxy'>,
): { folder: string; setup: Setup; supervisor: Supervisor } {
  const { spec, home, workFolder, dataFolder } = plan;
  // Not TMPDIR: a socket's path must be short, and no work folder may hold this one.
  const folder = mkdtempSync('/tmp/deskhand-desktop-');
  let litter: [string, string, string] = [folder, '', ''];
  try {
    const make = (name: string): string => {
      mkdirSync(join(folder, name), { mode: 0o700 });
      return join(folder, name);
    };
    const outside: Folders = {
      home,
      setup: make('setup'),
      runtime: make('runtime'),
      accessibility: make(spec.sandbox ? 'at-spi' : 'runtime/at-spi'),
      x: make('x'),
    };
    const inside = spec.sandbox ? INSIDE : outside;
    const display = reserveDisplay(spec.sandbox ? join(folder, 'display') : undefined);
    litter = [display.socket, display.lock, folder];
    const setup = {
      ...parts,
      outside,
      inside,
      workFolder,
      displayNumber: display.number,
      sandboxed: spec.sandbox,
    };
    writeSetup(setup);
    const spawner = [join(inside.setup, SPAWNER_SCRIPT), join(inside.runtime, 'spawner')];
    const asNode = ['/usr/bin/env', 'ELECTRON_RUN_AS_NODE=1'];
    // A shell is the sandbox's first process: it reaps orphans, and its exit ends every other.
    const command = spec.sandbox
      ? [
          ...(plan.folders?.enter ?? []),
          ...sandboxCommand({ outside, workFolder, dataFolder }),
          ...[
            '/bin/sh',
            '-c',
            INIT,
            'init',
            ...asNode,
            SPAWNER_PROGRAM,
            '--no-warnings',
            '--disable-sigusr1',
            ...spawner,
          ],
        ]
      : [...asNode, process.execPath, '--no-warnings', ...spawner];
    return { folder, setup, supervisor: startSupervisor(command, { litter, adoptOrphans: !spec.sandbox }) };
  } catch (error) {
    for (const path of litter.filter(Boolean)) rmSync(path, { recursive: true, force: true });
    throw error;
  }
}

export async function startDesktop(plan: DesktopPlan, signal: AbortSignal): Promise<RunningDesktop> {
  const { spec, workFolder } = plan;
  signal.throwIfAborted();
  const rules = checkSpec(spec);
  const { apps, problems } = findApps(spec.sandbox ? {} : { isVisible: () => true });
  const proxy = rules && planProxy(rules);
  const { folder, setup, supervisor } = launch(plan, { apps, proxy });
  const { outside, inside, displayNumber } = setup;

  const life = new AbortController();
  const gone = life.signal;
  setMaxListeners(0, gone);
  function die(what: string): void {
    life.abort(
      new Failure(
        `The private desktop ended unexpectedly: ${what}.`,
        'Resume the task to carry on with a fresh desktop; its work folder is as it was.',
      ),
    );
  }
  async function end(): Promise<void> {
    life.abort(new Failure('The private desktop was closed.', 'Resume the task to open it again.'));
    await supervisor.stop();
  }
  void supervisor.ended.then(() => die('its processes were killed'));
  const env = desktopEnvironment(setup);
  const spawner = connectSpawner({
    ...supervisor,
    socket: join(folder, 'spawner'),
    cwd: workFolder,
    env,
    gone,
    onBroken: () => die('it stopped answering'),
  });

  const gate = new Gate();

  async function connectNetwork(): Promise<void> {
    if (!rules || !proxy) return;
    await startProxy({ rules, gate, folder: outside.setup, gone });
    for (const { port, socket } of [proxy.proxy, ...proxy.relays]) {
      const error = await spawner.ask({
        type: 'forward',
        port,
        socket: join(inside.setup, socket),
        key: gate.key,
      });
      if (error)
        throw new Failure(`Port ${port} could not be opened in the sandbox (${error}).`, 'Try again.');
    }
  }

  async function bringUp(): Promise<RunningDesktop> {
    await spawner.ready.catch(async () => {
      const problem = spec.sandbox && !signal.aborted ? await trySandbox() : null;
      if (problem) throw Failure.of(problem);
      throw new Failure(
        `The private desktop did not start (${supervisor.errors() || 'it gave no reason'}).`,
        'Run “deskhand doctor”.',
      );
    });
    pinSocket(join(outside.runtime, 'spawner'), join(folder, 'spawner'));
    rmSync(join(outside.runtime, 'spawner'));
    const pid = await unlessAborted(supervisor.pid, gone);
    const mounts = spec.sandbox ? new Mounts(pid) : undefined;
    const [bus] = await Promise.all([
      startServices(spawner, setup, (part) => die(`its ${part} stopped`)),
      connectNetwork(),
      mounts?.prepare(),
    ]);
    if (spec.sandbox) pinSocket(join(outside.x, `X${displayNumber}`), join(folder, 'display'));
    if (bus) pinSocket(join(outside.accessibility, bus), join(folder, 'accessibility'));
    const shelf = shelfOf(plan.home);
    if (mounts) await attachShelf({ shelf, mounts, setup, programs: spawner, gone });
    gone.throwIfAborted();
    const reach = {
      sandboxed: spec.sandbox,
      confines: spec.sandbox && (await canConfine(spawner, workFolder)),
      staged: !!plan.folders,
      network: spec.network.mode,
      remote: false,
      home: inside.home,
      workFolder,
    };
    const stage = plan.folders?.stage;
    const host = {
      address: { display: `:${displayNumber}`, xauthority: join(outside.setup, 'Xauthority') },
      // Named even when there is no bus, so that nobody falls back on the display's property, which a task can set.
      accessibilityBus: `unix:path=${join(folder, 'accessibility')}`,
      programs: { spawn: spawner.spawn },
      briefing: briefing({ reach, network: spec.network, named: spec.name !== undefined, apps, problems }),
      reach,
      sandbox: mounts && { mounts, gate, shelf },
      stage: stage && { ...stage, visit: () => stage.visit(runsConfinedCode(spawner)) },
      gone,
    };
    return { host, pid, folders: plan.folders, close };
  }

  async function close(): Promise<void> {
    const deadline = setTimeout(() => void end(), BROWSER_QUIT_MS + 2000);
    // A throwaway's home is about to be deleted, so its browsers have nothing to save.
    if (spec.name !== undefined)
      await spawner.ask({ type: 'quit-browsers', env, waitMs: BROWSER_QUIT_MS }).catch(() => {});
    await end();
    clearTimeout(deadline);
  }

  const deadline = setTimeout(() => die('it was not ready within a minute'), START_MS);
  try {
    return await unlessAborted(bringUp(), signal);
  } catch (error) {
    await end();
    throw error;
  } finally {
    clearTimeout(deadline);
  }
}
