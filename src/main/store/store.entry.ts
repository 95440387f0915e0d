import { serveThread } from '../util/threads.ts';
import { guarded } from './faults.ts';
import { type Operations, openOperations } from './operations.ts';

let opened: { folder: string; operations: Operations } | undefined;

const functions = {
  /** Gives the names of the operations. */
  open(folder: string): (keyof Operations)[] {
    opened = { folder, operations: guarded(folder, () => openOperations(folder)) };
    return Object.keys(opened.operations) as (keyof Operations)[];
  },
  perform(name: keyof Operations, input: unknown[]): unknown {
    if (!opened) throw new Error('the store is not open');
    const operation = opened.operations[name] as (...values: unknown[]) => unknown;
    return guarded(opened.folder, () => operation(...input));
  },
};

export type StoreThread = typeof functions;

serveThread(functions);
