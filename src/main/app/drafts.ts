import { LastingDraft } from '../../shared/tasks/tasks.ts';
import type { SecretSet } from '../secrets/secrets.ts';
import { inTurn } from '../util/waiting.ts';
import type { PanelContext } from './context.ts';

const COLLECTION = 'drafts';
/** Writing at each key would leave all but the last letter of a typed secret in the database's log. */
const WRITE_AFTER_MS = 2000;

/** What the person has written and not yet sent, kept across restarts with no secret's value in it. */
export function openDrafts({ core: { store, secrets }, log, quitting }: PanelContext) {
  const unwritten = new Map<string, LastingDraft | undefined>();
  const turn = inTurn();
  /** Read once for each burst of typing, since it may take the keyring. */
  let known: SecretSet | undefined;
  let timer: NodeJS.Timeout | undefined;

  function write(): void {
    clearTimeout(timer);
    for (const [key, draft] of unwritten) {
      const writing = draft
        ? store.putDocuments(COLLECTION, [[key, draft]])
        : store.deleteDocument(COLLECTION, key);
      writing.catch((error: unknown) => log.error('Keeping a draft', error));
    }
    unwritten.clear();
    known = undefined;
  }
  quitting.addEventListener('abort', write);

  return {
    async list(): Promise<Record<string, LastingDraft>> {
      write();
      const entries = await store.listDocuments(COLLECTION);
      return Object.fromEntries(
        entries.filter(([, draft]) => LastingDraft.safeParse(draft).success),
      ) as Record<string, LastingDraft>;
    },
    keep: (key: string, draft: LastingDraft | undefined) =>
      turn(async () => {
        if (draft) known ??= await secrets.load();
        unwritten.set(key, draft && known && { ...draft, text: known.redact(draft.text) });
        clearTimeout(timer);
        // A task that has been sent must not come back as a draft after a crash.
        if (draft) timer = setTimeout(write, WRITE_AFTER_MS);
        else write();
      }),
  };
}
