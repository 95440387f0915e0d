import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Store } from '../../store/store.ts';
import { RoutineApproval } from './stored.ts';

const APPROVALS = 'routine-approvals';
/** By the routine's id. */
export const RECORDED = 'routine-recorded';
/** By the approval's id. */
const ROWS = 'routine-approval-rows';

/** The stored approvals. One that cannot be read counts as none, so its steps ask. */
export class ApprovalBook {
  readonly #store: Store;
  /** What was approved in this process. */
  readonly own = new Set<string>();

  constructor(store: Store) {
    this.#store = store;
  }

  static idOfBatch(key: string): string {
    return createHash('sha256').update(key).digest('hex').slice(0, 12);
  }

  async list(): Promise<RoutineApproval[]> {
    const entries = await this.#store.listDocuments(APPROVALS);
    return entries.flatMap(([, body]) => RoutineApproval.safeParse(body).data ?? []);
  }

  /** The hashes of a batch's rows. */
  async rows(id: string): Promise<Set<string>> {
    const body = await this.#store.getDocument(ROWS, id);
    return new Set(z.array(z.string()).safeParse(body).data);
  }

  async put(approval: RoutineApproval, rows?: string[]): Promise<void> {
    if (rows) {
      // A crash must not leave these rows under what was allowed for others.
      await this.#store.deleteDocument(APPROVALS, approval.id);
      await this.#store.putDocuments(ROWS, [[approval.id, rows]]);
      this.own.add(approval.id);
    }
    await this.#store.putDocuments(APPROVALS, [[approval.id, approval]]);
  }

  async remove(matches: (approval: RoutineApproval) => boolean): Promise<void> {
    for (const { id } of (await this.list()).filter(matches)) {
      await this.#store.deleteDocument(APPROVALS, id);
      await this.#store.deleteDocument(ROWS, id);
    }
  }
}
