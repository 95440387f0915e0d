import { serveThread } from '../util/threads.ts';
import { guarded } from './faults.ts';
import { type Operations, openOperations } from './operations.ts';

let opened: { folder: string; operations: ReturnType<typeof openOperations> } | undefined;

const functions = {
  /** Gives the names of the operations. */
  open(folder: string): (keyof Operations)[] {
    opened = { folder, operations: guarded(folder, () => openOperations(folder)) };
    return opened.operations.names;
  },
  perform(name: keyof Operations, input: unknown[]): unknown {
    if (!opened) throw new Error('the store is not open');
    const { folder, operations } = opened;
    return guarded(folder, () => operations.perform(name, input));
  },
};

export type StoreThread = typeof functions;

serveThread(functions);
