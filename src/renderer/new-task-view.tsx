import type { When } from '../shared/schedules.ts';
import { defaultsIn, type TaskOptions } from '../shared/tasks/tasks.ts';
import { api } from './bridge.ts';
import { openRoutines } from './routines/places.ts';
import { finishWhen, WhenFields } from './routines/when-fields.tsx';
import { useActivity } from './stores/activity.ts';
import { getDraft, keepLasting, setDraft, useDraft } from './stores/drafts.ts';
import { go, openTask } from './stores/navigation.ts';
import { useSetup } from './stores/setup.ts';
import { TaskForm } from './task-form/task-form.tsx';
import { Note } from './widgets/note.tsx';
import { Page } from './widgets/page.tsx';

/** Holds only what the person changed, so that the rest keeps following their settings. */
interface NewTask {
  text: string;
  changes: Partial<TaskOptions>;
  /** Unset for now. */
  when?: When;
}

const KEY = 'new-task';
const BLANK: NewTask = { text: '', changes: {} };

/** A form with no task in it starts from the settings again after a restart. */
function keep(draft: NewTask): void {
  setDraft(KEY, draft);
  keepLasting(KEY, draft.text.trim() || draft.changes.files?.length ? draft : undefined);
}

/** Opens the form with this text after any that the person has already written. */
export function proposeTask(text: string): void {
  const draft = getDraft<NewTask>(KEY) ?? BLANK;
  keep({ ...draft, text: draft.text.trim() ? `${draft.text}\n\n${text}` : text });
  go({ view: 'new' });
}

export function NewTaskView() {
  const [{ text, changes, when } = BLANK] = useDraft<NewTask>(KEY);
  const settings = useSetup((state) => state.settings);
  const keyMissing = useSetup(({ key }) => key?.source === null);
  const paused = useActivity(({ queue }) => queue.paused);
  const options = { ...defaultsIn(settings), ...changes };

  const toSettings = (
    <button type="button" className="button primary" onClick={() => go({ view: 'settings' })}>
      Add a key in Settings
    </button>
  );
  return (
    <Page title="What should Claude do?">
      {keyMissing && (
        <Note tone="attention" action={toSettings}>
          <strong>Deskhand needs an API key to run tasks.</strong> What you write here is kept while you add
          one.
        </Note>
      )}
      <TaskForm
        scope="new-task"
        draft={{ text, options }}
        submitLabel={when ? 'Add the schedule' : paused ? 'Add to the queue' : 'Start task'}
        blocked={keyMissing ? 'Add an API key in Settings first.' : undefined}
        onChange={(draft, change) => keep({ text: draft.text, changes: { ...changes, ...change }, when })}
        onSubmit={async (task) => {
          const id = await (when
            ? api.addSchedule({ when: finishWhen(when), work: task })
            : api.addTask(task));
          // The next task is most often for the same desktop. A looser approval mode must not carry over.
          keep({ text: '', changes: changes.desktop ? { desktop: changes.desktop } : {} });
          if (when) openRoutines({ page: 'list', focus: id });
          else openTask(id);
        }}
      >
        <WhenFields value={when} onChange={(next) => keep({ text, changes, when: next })} />
      </TaskForm>
    </Page>
  );
}
