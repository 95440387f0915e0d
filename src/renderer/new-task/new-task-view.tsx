import type { When } from '../../shared/schedules.ts';
import { defaultsIn, type TaskOptions } from '../../shared/tasks.ts';
import { api } from '../bridge.ts';
import { openRoutines } from '../routines/places.ts';
import { finishWhen, WhenFields } from '../routines/when-fields.tsx';
import { useActivity } from '../stores/activity.ts';
import { getDraft, setDraft, useDraft } from '../stores/drafts.ts';
import { go, openTask } from '../stores/navigation.ts';
import { useSetup } from '../stores/setup.ts';
import { Note } from '../widgets/note.tsx';
import { Page } from '../widgets/page.tsx';
import { TaskForm } from './task-form.tsx';

/** Holds only what the person changed, so that the rest keeps following their settings. */
interface NewTask {
  text: string;
  changes: Partial<TaskOptions>;
}

/** Opens the form with this text after any that the person has already written. */
export function proposeTask(text: string): void {
  const draft = getDraft<NewTask>('new-task') ?? { text: '', changes: {} };
  setDraft('new-task', { ...draft, text: draft.text.trim() ? `${draft.text}\n\n${text}` : text });
  go({ view: 'new' });
}

export function NewTaskView() {
  const [{ text, changes } = { text: '', changes: {} }, keep] = useDraft<NewTask>('new-task');
  const [when, setWhen] = useDraft<When>('new-task-when');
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
          <strong>Deskhand needs an Anthropic API key to run tasks.</strong> What you write here is kept while
          you add one.
        </Note>
      )}
      <TaskForm
        scope="new-task"
        draft={{ text, options }}
        submitLabel={when ? 'Add the schedule' : paused ? 'Add to the queue' : 'Start task'}
        blocked={keyMissing ? 'Add an API key in Settings first.' : undefined}
        onChange={(draft, change) => keep({ text: draft.text, changes: { ...changes, ...change } })}
        onSubmit={async (task) => {
          const id = await (when
            ? api.addSchedule({ when: finishWhen(when), work: task })
            : api.addTask(task));
          // The next task is most often for the same desktop. A looser approval mode must not carry over.
          keep({ text: '', changes: changes.desktop ? { desktop: changes.desktop } : {} });
          setWhen(undefined);
          if (when) openRoutines({ page: 'list', focus: id });
          else openTask(id);
        }}
      >
        <WhenFields value={when} onChange={setWhen} />
      </TaskForm>
    </Page>
  );
}
