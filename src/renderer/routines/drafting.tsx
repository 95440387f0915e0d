import { create } from 'zustand';
import { api } from '../bridge.ts';
import { setDraft } from '../stores/drafts.ts';
import { announce } from '../stores/messages.ts';
import { Page } from '../widgets/page.tsx';
import { takeFocus } from './focus.ts';
import { draftKey, editRoutine } from './places.ts';

/** The drafts that Claude is working on, by their keys. After a reload, the plain draft is what is left. */
export const useDrafting = create<Record<string, boolean>>(() => ({}));

/** Opens the editor on a session, once Claude has drafted it or the person has stopped waiting. */
export function saveAsRoutine(key: string, session: string): Promise<void> {
  return editRoutine(key, async () => {
    const [plain, kept] = [await api.draftRoutine({ session }), draftKey(key)];
    useDrafting.setState({ [kept]: true });
    void api
      .refineRoutine(plain)
      .catch(() => plain)
      .then((draft) => {
        if (!useDrafting.getState()[kept]) return;
        setDraft(kept, draft);
        useDrafting.setState({ [kept]: false });
        if (draft.byModel) announce('Claude’s draft of the routine is ready.');
      });
    return plain;
  });
}

export function Drafting({ draft }: { draft: string }) {
  return (
    <Page title="Save as a routine">
      <p role="status">Claude is working out what changes from run to run, and what shows that it worked…</p>
      <p className="hint">This is one request. You review the draft before anything is saved.</p>
      <div className="row">
        <button
          ref={takeFocus}
          type="button"
          className="button"
          onClick={() => useDrafting.setState({ [draft]: false })}
        >
          Go on without Claude
        </button>
      </div>
    </Page>
  );
}
