import { randomBytes } from 'node:crypto';
import { fold } from '../../../shared/folding.ts';
import { MEMORY_LIMITS, Memory, type ShownMemory } from '../../../shared/library.ts';
import { Failure } from '../../../shared/problem.ts';
import { counted } from '../../../shared/text.ts';
import type { Store } from '../../store/store.ts';
import { inTurn } from '../../util/waiting.ts';

export type Memories = ReturnType<typeof openMemories>;

/** The memories, read afresh each time, so that a change holds at once in every process. */
export function openMemories(store: Store) {
  const documents = store.documents('memories', Memory);
  const turn = inTurn();

  function change(id: string, changed: (memory: Memory, others: Memory[]) => Memory): Promise<void> {
    return turn(async () => {
      const all = await documents.list();
      const memory = all.find((one) => one.id === id);
      if (!memory)
        throw new Failure('That memory is no longer there.', 'It may have been deleted elsewhere.');
      const others = all.filter((one) => one !== memory);
      await documents.put(id, changed(memory, others));
    });
  }

  /** A waiting twin's id is not reused, so that an answer to the old one cannot accept unseen words or a new type. */
  async function replace(twin: Memory | undefined, memory: Omit<Memory, 'id' | 'createdAt' | 'edited'>) {
    const id = randomBytes(5).toString('hex');
    await documents.put(id, { ...memory, id, createdAt: Date.now(), edited: false });
    if (twin) await documents.delete(twin.id);
  }

  return {
    /** All that a model may ever be given. */
    accepted: async () => (await documents.list()).filter(({ accepted }) => accepted),

    /** For the person, newest first: all of them, or those of one session. */
    async shown(of?: string): Promise<ShownMemory[]> {
      const memories = (await documents.list()).filter(({ session }) => !of || session === of);
      const titles = new Map<string, string | null>();
      for (const session of new Set(memories.map((memory) => memory.session))) {
        titles.set(session, (await store.summary(session).catch(() => null))?.title ?? null);
      }
      return memories
        .map((memory) => ({ ...memory, sessionTitle: titles.get(memory.session) ?? null }))
        .reverse();
    },

    /** Gives `known` when the same words have been accepted already. */
    propose: (given: Pick<Memory, 'content' | 'type' | 'importance' | 'session'>) =>
      turn(async (): Promise<'waiting' | 'known'> => {
        const content = checkedContent(given.content);
        const all = await documents.list();
        const same = findSame(all, content);
        if (same?.accepted) return 'known';
        if (same?.session === given.session) return 'waiting';
        if (!same) refuseWhenFull(all, 'Tell the person, who can delete some under “Memory and skills”.');
        refuseManyWaiting(all, given.session);
        await replace(same, { ...given, content, accepted: false });
        return 'waiting';
      }),

    /** The person's own. It takes the place of a waiting one with the same words. */
    add: (given: Pick<Memory, 'content' | 'type'>) =>
      turn(async () => {
        const content = checkedContent(given.content);
        const all = await documents.list();
        const same = findSame(all, content);
        if (same?.accepted) throw new Failure('Another memory already says that.', 'Word it differently.');
        if (!same) refuseWhenFull(all, 'Delete some first.');
        await replace(same, { content, type: given.type, importance: 1, session: '', accepted: true });
      }),

    accept: (id: string) => change(id, (memory) => ({ ...memory, accepted: true })),

    edit: (id: string, given: Pick<Memory, 'content' | 'type'>) =>
      change(id, (memory, others) => {
        const content = checkedContent(given.content);
        if (findSame(others, content)) {
          throw new Failure('Another memory already says that.', 'Delete this one, or word it differently.');
        }
        return { ...memory, content, type: given.type, edited: memory.edited || content !== memory.content };
      }),

    forget: (id: string) => turn(() => documents.delete(id)),
  };
}

/** One line, so that a memory cannot pose as several, or as the text that follows it in a prompt. */
function checkedContent(given: string): string {
  const content = given
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  if (!fold(content).trim()) throw new Failure('The memory is empty.', 'Write a sentence or two.');
  if ([...content].length > MEMORY_LIMITS.characters) {
    throw new Failure(`A memory holds up to ${MEMORY_LIMITS.characters} characters.`, 'Make it shorter.');
  }
  return content;
}

function findSame(memories: readonly Memory[], content: string): Memory | undefined {
  const essence = (text: string): string => fold(text).replace(/[.!。\s]+$/, '');
  const wanted = essence(content);
  return memories.find((memory) => essence(memory.content) === wanted);
}

function refuseWhenFull(memories: readonly Memory[], fix: string): void {
  if (memories.length >= MEMORY_LIMITS.total) {
    throw new Failure(`The memory is full, with ${counted(MEMORY_LIMITS.total, 'entry', 'entries')}.`, fix);
  }
}

function refuseManyWaiting(memories: readonly Memory[], session: string): void {
  const waiting = memories.filter((memory) => !memory.accepted && memory.session === session);
  if (waiting.length >= MEMORY_LIMITS.waitingPerSession) {
    throw new Failure(
      `This task already has ${waiting.length} memories waiting for the person, which is the most.`,
      'Go on without saving more.',
    );
  }
}
