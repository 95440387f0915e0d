import type { PrivateDesktopSpec } from '../../../shared/desktops.ts';
import { Failure, type Problem } from '../../../shared/problem.ts';
import type { DesktopHost, DisplayAddress } from '../desktop.ts';

export interface PrivateDesktopInfo {
  key: string;
  /** A throwaway has none. */
  name?: string;
  open: boolean;
  /** The session whose task is using it now. */
  usedBy?: string;
  /** Set while it is open. */
  address?: DisplayAddress;
}

export interface PrivateDesktops {
  acquire(
    spec: PrivateDesktopSpec,
    task: { session: string; workFolder: string },
    signal: AbortSignal,
  ): Promise<DesktopHost>;
  openForPerson(
    spec: PrivateDesktopSpec,
    workFolder: string,
    signal: AbortSignal,
  ): Promise<PrivateDesktopInfo & { address: DisplayAddress }>;
  list(): PrivateDesktopInfo[];
  onChange(listener: () => void): () => void;
  keepAwake(key: string): () => void;
  close(key: string): Promise<void>;
  remove(name: string): Promise<void>;
  closeAll(): Promise<void>;
}

export function desktopKey(spec: Pick<PrivateDesktopSpec, 'name'>, session: string): string {
  return spec.name === undefined ? `throwaway:${session}` : `named:${spec.name.normalize()}`;
}

const unbuilt = async (): Promise<never> => {
  throw new Failure('Private desktops are not built yet.');
};

export function createPrivateDesktops(_options: { dataFolder: string; idleMs?: number }): PrivateDesktops {
  const nothing = () => () => {};
  return {
    acquire: unbuilt,
    openForPerson: unbuilt,
    list: () => [],
    onChange: nothing,
    keepAwake: nothing,
    close: unbuilt,
    remove: unbuilt,
    closeAll: async () => {},
  };
}

export const checkSandbox: () => Promise<Problem | null> = unbuilt;
export declare function findApps(): { apps: { label: string; command: string[] }[]; problems: Problem[] };
