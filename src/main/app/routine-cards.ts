import type { CardAnswer } from '../../shared/routines/approvals.ts';
import { announce } from '../queue/event-command.ts';
import { serveCard } from '../queue/open-cards.ts';
import { inTurn } from '../util/waiting.ts';
import type { PanelContext } from './context.ts';

/** The routines' cards that the window shows. While one is on show, a terminal can answer it too. */
export class RoutineCards {
  readonly #context: PanelContext;
  /** The way to stop serving each, by its id. */
  readonly #served = new Map<string, () => Promise<void>>();
  /** So that only the first answer counts, and a card that has gone gets none. */
  readonly #inTurn = inTurn();

  constructor(context: PanelContext) {
    this.#context = context;
    const hideAll = (): void =>
      void this.#inTurn(() => Promise.all([...this.#served.keys()].map((id) => this.#close(id))));
    context.window.webContents.on('did-navigate', hideAll).on('render-process-gone', hideAll);
    context.quitting.addEventListener('abort', hideAll);
  }

  /** `next` is what the window does once the card is approved, where its title does not say. */
  show(id: string, next: string | undefined): Promise<void> {
    const { core, log } = this.#context;
    return this.#inTurn(async () => {
      const card = core.routines.approvals.waiting(id);
      if (!card || this.#served.has(id)) return;
      // Loaded on first use, to keep the window's start quick.
      const { openCardOf, plainYes } = await import('../queue/routine-cards.ts');
      const open = openCardOf({
        ...card,
        notes: [...card.notes, ...(next ? [`Once approved, the panel will ${next}.`] : [])],
      });
      const answer = (decision: string): Promise<boolean> =>
        this.#answerFromTerminal(id, decision === 'approve' ? plainYes(card) : undefined);
      // On a file system without sockets, it is still answered in the window.
      const stop = await serveCard(core.paths.data, open, answer).catch(() => undefined);
      if (stop) this.#served.set(id, stop);
      announce(core.store, open.request, async () => card.name).catch((error) =>
        log.error('The command for events', error),
      );
    });
  }

  hide(id: string): Promise<void> {
    return this.#inTurn(() => this.#close(id));
  }

  approve(answer: CardAnswer): Promise<void> {
    return this.#inTurn(async () => {
      await this.#context.core.routines.approvals.approve(answer);
      await this.#close(answer.card);
    });
  }

  /** With no scope, it is denied. Gives false if it is too late. */
  #answerFromTerminal(card: string, scope: CardAnswer['scope'] | undefined): Promise<boolean> {
    const { core, publish } = this.#context;
    return this.#inTurn(async () => {
      if (!this.#served.has(card)) return false;
      if (scope) await core.routines.approvals.approve({ card, scope });
      await this.#close(card);
      publish('routineCardAnswered', { card, approved: scope !== undefined });
      return true;
    });
  }

  async #close(id: string): Promise<void> {
    const stop = this.#served.get(id);
    this.#served.delete(id);
    await stop?.();
  }
}
