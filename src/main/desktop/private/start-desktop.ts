import { setMaxListeners } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../../shared/problem.ts';
import type { PrivateDesktopSpec } from '../../../shared/tasks/desktops.ts';
import type { Programs } from '../../programs/programs.ts';
import { runScript } from '../../programs/run-script.ts';
import { findApps } from '../../sandbox/apps.ts';
import { canConfine, runsConfinedCode } from '../../sandbox/confinement.ts';
import { pinSocket, reserveDisplay } from '../../sandbox/display-number.ts';
import { type DomainRule, rulesOf } from '../../sandbox/domains.ts';
import { Gate } from '../../sandbox/gate.ts';
import { attachShelf } from '../../sandbox/installed/attach.ts';
import { Mounts } from '../../sandbox/mounts.ts';
import { sandboxNetwork } from '../../sandbox/network.ts';
import { Overlays } from '../../sandbox/overlays.ts';
import { planProxy } from '../../sandbox/proxy.ts';
import { type Folders, HATCH, INIT, INSIDE, SPAWNER_PROGRAM, sandboxCommand } from '../../sandbox/sandbox.ts';
import { missingParts, trySandbox } from '../../sandbox/sandbox-check.ts';
import { startServices } from '../../sandbox/services.ts';
import {
  desktopEnvironment,
  NAME_WORK_FOLDER,
  type Setup,
  SPAWNER_SCRIPT,
  writeSetup,
  writeTaskSetup,
} from '../../sandbox/setup.ts';
import { shelfOf } from '../../sandbox/shelf.ts';
import { connectSpawner } from '../../sandbox/spawner.ts';
import { type Supervisor, startSupervisor } from '../../sandbox/supervisor.ts';
import { sleep, unlessAborted } from '../../util/waiting.ts';
import type { DesktopHost, EarlierFolder } from '../desktop.ts';
import { briefing } from './briefing.ts';
import { LentFolders, type Loan } from './lent-folders.ts';
import { Occupants } from './occupants.ts';
import { isAlive, type Process } from './processes.ts';

const START_MS = 60_000;
const QUIT_MS = 42_000;
const SECOND_LOOK_MS = 100;

/** Who a desktop is for: a session's task, or the person when there is no session. */
export interface Want extends Loan {
  spec: PrivateDesktopSpec;
}

export interface RunningDesktop {
  /** As it is for whoever has it, or had it last. */
  host: Omit<DesktopHost, 'release'> & { programs: Programs };
  /** The process from which all the desktop's programs descend. */
  pid: number;
  /** False when it would have to restart. */
  canServe(want: Want): boolean;
  /** Gives it other folders and another network. Its programs stay. */
  serve(want: Want, signal: AbortSignal): Promise<void>;
  /** Whether its session's files are wanted elsewhere or deleted, or the commands that kept it read-only have ended. */
  needsServing(): boolean;
  /** Asks its programs to quit, and gives the titles of the windows that stay. */
  askToQuit(): Promise<string[]>;
  /** Ends everything. It also clears up after a desktop that has died. */
  close(): Promise<void>;
}

export interface DesktopPlan extends Want {
  /** Both exist, and are real paths. */
  home: string;
  dataFolder: string;
}

/** Throws what can be known to be wrong before anything starts, and gives where programs may connect. */
export function checkSpec(spec: PrivateDesktopSpec): DomainRule[] {
  if (!spec.sandbox && spec.network.mode !== 'on') {
    throw new Failure(
      'The network cannot be limited without the sandbox.',
      'Turn the sandbox on, or set the network to on.',
    );
  }
  const rules = (spec.sandbox && rulesOf(spec.network)) || [];
  const missing = missingParts(spec);
  if (missing) throw Failure.of(missing);
  return rules;
}

/** Makes the desktop's folder and display number, and starts the spawner under a supervisor that removes them. */
function launch(
  plan: DesktopPlan,
  parts: Pick<Setup, 'apps' | 'proxy'>,
): { folder: string; setup: Setup; supervisor: Supervisor } {
  const { spec, home, dataFolder } = plan;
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
      workFolder: plan.workFolder ?? inside.home,
      displayNumber: display.number,
      sandboxed: spec.sandbox,
    };
    writeSetup(setup);
    const spawner = [join(inside.setup, SPAWNER_SCRIPT), join(inside.runtime, 'spawner')];
    const asNode = ['/usr/bin/env', 'ELECTRON_RUN_AS_NODE=1'];
    // A shell is the sandbox's first process: it reaps orphans, and its exit ends every other.
    const command = spec.sandbox
      ? [
          ...sandboxCommand({ outside, dataFolder, yard: join(folder, 'yard') }),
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
  const { spec } = plan;
  signal.throwIfAborted();
  const rules = checkSpec(spec);
  const { apps, problems } = findApps(spec.sandbox ? {} : { isVisible: () => true });
  const proxy = spec.sandbox ? planProxy(rules) : undefined;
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
    await folders?.close();
  }
  void supervisor.ended.then(() => die('its processes were killed'));
  const spawner = connectSpawner({
    ...supervisor,
    socket: join(folder, 'spawner'),
    usual: () => ({ cwd: setup.workFolder, env: desktopEnvironment(setup) }),
    gone,
    onBroken: () => die('it stopped answering'),
  });

  const gate = new Gate();

  const connect = proxy && sandboxNetwork({ spawner, gate, folder: outside.setup, gone }, proxy.proxy.port);
  let folders: LentFolders | undefined;

  async function arrange(want: Want, signal: AbortSignal): Promise<void> {
    setup.proxy = await connect?.(checkSpec(want.spec));
    await folders?.lend(want, signal);
    setup.workFolder = want.workFolder ?? inside.home;
    writeTaskSetup(setup);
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
    const address = { display: `:${displayNumber}`, xauthority: join(outside.setup, 'Xauthority') };
    const occupants = new Occupants({ pid, address, spawner, setup });
    gate.waitingShells = () => occupants.waitingShells();
    await mounts?.prepare(gone);
    folders =
      mounts &&
      new LentFolders({
        ...{ name: spec.name, home: plan.home, dataFolder: plan.dataFolder, mounts, occupants },
        ...{ programs: spawner, gone },
        overlays: new Overlays(pid, join(folder, 'yard'), join(outside.setup, HATCH)),
      });
    await arrange(plan, signal);
    const bus = await startServices(spawner, setup, (part) => die(`its ${part} stopped`));
    if (spec.sandbox) pinSocket(join(outside.x, `X${displayNumber}`), join(folder, 'display'));
    if (bus) pinSocket(join(outside.accessibility, bus), join(folder, 'accessibility'));
    const shelf = shelfOf(plan.home);
    if (mounts) await attachShelf({ shelf, mounts, setup, programs: spawner, gone });
    gone.throwIfAborted();
    const confines = spec.sandbox && (await canConfine(spawner, setup.workFolder));
    const named = spec.name !== undefined;
    const lasting = {
      address,
      pid,
      // Named even when there is no bus, so that nobody falls back on the display's property, which a task can set.
      accessibilityBus: `unix:path=${join(folder, 'accessibility')}`,
      programs: { spawn: spawner.spawn },
      sandbox: mounts && { mounts, gate, shelf },
      gone,
      ...(named && {
        showEarlier: async (earlier: EarlierFolder) => folders?.showEarlier(earlier) ?? true,
        endCommands: () => occupants.endCommands(),
      }),
    };

    /** When unsure, it does. */
    async function runsCode(): Promise<boolean> {
      const [confined, others] = await Promise.all([
        runsConfinedCode(spawner),
        occupants.runningCommands().catch(() => undefined),
      ]);
      return confined || others?.length !== 0;
    }

    function hostFor({ network }: PrivateDesktopSpec): RunningDesktop['host'] {
      const stage = folders?.stage;
      const reach = {
        sandboxed: spec.sandbox,
        confines,
        staged: !!stage,
        network: network.mode,
        remote: false,
        home: inside.home,
        workFolder: setup.workFolder,
        earlierFolders: folders?.earlier,
      };
      return {
        ...lasting,
        reach,
        briefing: briefing({ reach, network, named, apps, problems }),
        stage: stage && { ...stage, visit: () => stage.visit(runsCode()) },
      };
    }

    /** A loop in a terminal's own shell runs nothing for a moment between two commands, so it looks twice. */
    async function leftRunning(): Promise<Process[]> {
      const first = await occupants.runningCommands();
      return first.length > 0 ? first : sleep(SECOND_LOOK_MS).then(() => occupants.runningCommands());
    }

    let last: Want = plan;
    /** With no session nothing is staged, so the files are read-only until these commands have ended. */
    let awaited: Process[] = [];
    const running: RunningDesktop = {
      host: hostFor(spec),
      pid,
      canServe: (want) =>
        !gone.aborted && want.spec.sandbox === spec.sandbox && (folders?.canLend(want) ?? true),
      async serve(want, signal) {
        await folders?.assertCanStage(want);
        const isSame =
          want.session === last.session && isDeepStrictEqual(want.spec.network, last.spec.network);
        if (want.staging && !isSame) gate.awaitGuard();
        last = want;
        awaited = folders && !want.workFolder ? await leftRunning() : [];
        const before = JSON.stringify([setup.workFolder, setup.proxy]);
        await arrange({ ...want, readOnly: awaited.length > 0 }, signal).finally(() => {
          running.host = hostFor(want.spec);
        });
        if (before !== JSON.stringify([setup.workFolder, setup.proxy]))
          await runScript(spawner, NAME_WORK_FOLDER, [inside.setup]);
      },
      needsServing: () => (awaited.length > 0 ? !awaited.some(isAlive) : (folders?.isWanted() ?? false)),
      // A desktop that has died has nothing left to lose.
      askToQuit: () => occupants.askToQuit().catch(() => []),
      async close() {
        // A throwaway's home is about to be deleted, so its programs have nothing to save.
        const leaving = named ? occupants.dismiss() : occupants.removeLocks();
        await unlessAborted(leaving, AbortSignal.any([gone, AbortSignal.timeout(QUIT_MS)])).catch(() => {});
        await end();
      },
    };
    return running;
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
