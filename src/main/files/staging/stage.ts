import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DesktopBusy } from '../../util/desktop-busy.ts';
import { existsSync, mkdir, rmSync, statSync } from '../../util/disk.ts';
import { type Lock, tryLock } from '../../util/lock.ts';
import { isInside } from '../../util/paths.ts';
import { inTurn, sleep } from '../../util/waiting.ts';
import { hasAttributeTools } from '../work/attributes.ts';
import { type Area, carryArea, homeArea, readRecord, workArea } from '../work/records.ts';
import { makeLayer } from './layers.ts';
import { type Ledger, newLedger, readLedger, writeLedger } from './ledger.ts';
import {
  type Choice,
  exclusively,
  mountLock,
  type Settlement,
  type Staging,
  settle,
  settleAreas,
  stagedAreas,
} from './settle.ts';

/** Programs keep their logins and settings in these, which must last whatever becomes of a task. */
const STATE_FOLDERS = ['.cache', '.config', '.local', '.mozilla', '.pki'];
/** Long enough for a desktop's browsers to quit. */
const HANDOVER_MS = 15_000;
const FRESH_MS = 2000;
/** A command that a take-over cuts off may write for a moment more. */
const LAST_WRITES_MS = 200;

/** What an overlay is mounted from. */
export interface Layer {
  root: string;
  upper: string;
  work: string;
  /** The folders in `root` that are not staged. */
  direct: string[];
}

/** The right to mount a session's layers, which one desktop has at a time. */
export interface Stage {
  layers: Layer[];
  settle(choose?: Choice): Promise<Settlement>;
  /**
   * The person has the desktop until the function that this gives is called. That applies what they saved, unless
   * they `shared` it with the task's code, whose writing looks the same.
   */
  visit(shared?: Promise<boolean>): () => Promise<Settlement>;
  /** Begins another turn. False means that the layers hide something newer, and have to be mounted afresh. */
  resume(): Promise<boolean>;
  /** Whether another desktop is waiting for it, or the session has been deleted. */
  isWanted(): boolean;
  /** Call it once the layers are no longer mounted. */
  close(): Promise<void>;
}

/** In a user namespace, an overlay can change only what has the person's own user and group. */
function canStage({ root, records }: Area): boolean {
  const { uid, gid } = statSync(root);
  return uid === process.getuid?.() && gid === process.getgid?.() && !isInside(records, root);
}

async function takeLock(staging: Staging, wanted: string, signal: AbortSignal): Promise<Lock> {
  const deadline = Date.now() + HANDOVER_MS;
  try {
    for (;;) {
      const lock = tryLock(mountLock(staging));
      if (lock) return lock;
      if (Date.now() > deadline)
        throw new DesktopBusy('This session’s files are in use on another desktop.', 'Close that desktop.');
      writeFileSync(wanted, '');
      await sleep(100, signal);
    }
  } finally {
    rmSync(wanted, { force: true });
  }
}

/** Gives undefined where it is plain that files cannot be staged. `earlier` has other tasks' folders. */
export async function openStage(
  staging: Staging,
  desktop: string | undefined,
  signal: AbortSignal,
  earlier: string[] = [],
): Promise<Stage | undefined> {
  const { paths, session } = staging;
  const record = readRecord(paths.data, session);
  if (!record || !hasAttributeTools()) return undefined;
  const areas = [
    workArea(paths.data, session, record),
    ...(desktop ? [homeArea(paths.data, session, desktop)] : []),
  ];
  if (!areas.every(canStage)) return undefined;
  areas.push(...earlier.map((root) => carryArea(paths.data, session, root)).filter(canStage));
  const wanted = `${mountLock(staging)}-wanted`;
  const lock = await takeLock(staging, wanted, signal);
  const inOrder = inTurn();

  function note(change: (ledger: Ledger) => void): Promise<void> {
    return exclusively(staging, async () => {
      for (const area of areas) {
        const ledger = readLedger(area) ?? newLedger();
        change(ledger);
        await makeLayer(area, ledger.layer);
        writeLedger(area, ledger);
      }
    });
  }
  const beginTurn = (): Promise<void> => note((ledger) => Object.assign(ledger, { since: Date.now() + 1 }));

  async function report(settlement: Settlement): Promise<Settlement> {
    if (settlement.waiting.length + settlement.applied.length > 0) await staging.onChange?.();
    return settlement;
  }

  const layers: Layer[] = [];
  try {
    await exclusively(staging, () => settleAreas(staging, { mounted: false, renew: 'always' }));
    await beginTurn();
    for (const area of areas) {
      const upper = await makeLayer(area, readLedger(area)?.layer ?? 1);
      const direct = area.desktop ? STATE_FOLDERS : [];
      for (const name of direct) await mkdir(join(area.root, name), 0o700).catch(() => {});
      layers.push({ root: area.root, upper, work: join(dirname(upper), 'work'), direct });
    }
  } catch (error) {
    lock.release();
    throw error;
  }

  return {
    layers,
    settle: (choose) => inOrder(() => settle(staging, choose)),
    visit(isShared) {
      const from = Date.now() + LAST_WRITES_MS;
      inOrder(async () => {
        const shared = await isShared;
        await note(({ visits }) => visits.push({ from, shared }));
      }).catch(() => {});
      return () => {
        const to = Date.now() + 1;
        return inOrder(async () => {
          await note((ledger) => {
            ledger.visits = ledger.visits.map((visit) => (visit.from === from ? { ...visit, to } : visit));
          });
          return settle(staging);
        }).then(report);
      };
    },
    resume: () =>
      inOrder(async () => {
        if ((await settle(staging)).stale) return false;
        await beginTurn();
        return true;
      }),
    isWanted: () =>
      !existsSync(mountLock(staging)) ||
      Date.now() - (statSync(wanted, { throwIfNoEntry: false })?.mtimeMs ?? 0) < FRESH_MS,
    async close() {
      try {
        // The session may have been deleted meanwhile.
        if (stagedAreas(staging).length === 0) return;
        const last = () => settleAreas(staging, { mounted: true, renew: 'if-done' });
        await inOrder(() => exclusively(staging, last)).then(report);
      } catch {
        // What cannot be settled now stays staged, and the next look at it says why.
      } finally {
        lock.release();
      }
    },
  };
}
