import { Failure } from '../../../shared/problem.ts';
import type { CardAnswer, ListedApproval, RoutineCard } from '../../../shared/routines/approvals.ts';
import type { SavedRoutine } from '../../../shared/routines/routines.ts';
import type { Secrets } from '../../secrets/secrets.ts';
import type { Store } from '../../store/store.ts';
import type { Paths } from '../../util/paths.ts';
import { ApprovalBook } from './book.ts';
import type { Proposal, Question } from './proposal.ts';
import type { RoutineApproval } from './stored.ts';

/** Cards that were shown and never answered are forgotten beyond this many. */
const MOST_OPEN = 8;

interface Parts {
  paths: Paths;
  store: Store;
  secrets: Secrets;
  get(name: string): Promise<SavedRoutine>;
}

/** Approving a routine once, for a batch or from now on. */
export class Approvals {
  readonly book: ApprovalBook;
  readonly #parts: Parts;
  readonly #open = new Map<string, Proposal>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.book = new ApprovalBook(parts.store);
  }

  /** Gives undefined when there is nothing to ask: nothing is risky, or an approval covers every row already. */
  async cardFor(question: Question): Promise<RoutineCard | undefined> {
    const proposal = await this.#propose(question);
    if (!proposal) return undefined;
    this.#open.set(proposal.card.id, proposal);
    for (const id of [...this.#open.keys()].slice(0, -MOST_OPEN)) this.#open.delete(id);
    return proposal.card;
  }

  waiting(card: string): RoutineCard | undefined {
    return this.#open.get(card)?.card;
  }

  async wouldAsk(question: Question): Promise<boolean> {
    return (await this.#propose(question)) !== undefined;
  }

  /** Keeps just what that card showed, whatever has become of the rows or the routine since. */
  async approve({ card, ...answer }: CardAnswer): Promise<void> {
    const proposal = this.#open.get(card);
    if (!proposal) throw new Failure('That card no longer waits.', 'Go back, and start again.');
    await proposal.accept(answer);
    this.#open.delete(card);
  }

  async endBatch(key: string): Promise<void> {
    await this.book.remove(({ id }) => id === ApprovalBook.idOfBatch(key));
  }

  /** Newest first. */
  async list(): Promise<ListedApproval[]> {
    const all = (await this.book.list()).sort((a, b) => b.createdAt - a.createdAt);
    if (all.length === 0) return [];
    const { listed } = await import('./listing.ts');
    const each = async (approval: RoutineApproval): Promise<ListedApproval[]> =>
      this.#parts.get(approval.routine).then(
        (routine) => listed(approval, routine),
        () => [],
      );
    return (await Promise.all(all.map(each))).flat();
  }

  async revoke(id: string): Promise<void> {
    await this.book.remove((approval) => approval.id === id);
  }

  async #propose(question: Question): Promise<Proposal | undefined> {
    // It brings the judge, which would slow the window's start.
    const { propose } = await import('./proposal.ts');
    return propose({ ...this.#parts, book: this.book }, await this.#parts.get(question.routine), question);
  }
}
