import './queued-view.css';
import type { QueuedTask } from '../../shared/tasks/tasks.ts';
import { counted, formatCost } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { MODE_LABELS } from '../options/approval-switch.tsx';
import { useModelName } from '../options/model-fields.tsx';
import { useActivity } from '../stores/activity.ts';
import { useDraft } from '../stores/drafts.ts';
import { desktopWords, type TaskDraft } from '../task-form/task-draft.ts';
import { TaskForm } from '../task-form/task-form.tsx';
import { Note } from '../widgets/note.tsx';
import { Page } from '../widgets/page.tsx';
import { cancelTask, pauseQueue } from './actions.ts';
import { editKey, setEdit, startEditing } from './edits.ts';

export function QueuedView({ task }: { task: QueuedTask }) {
  const { id, text } = task;
  const [draft] = useDraft<TaskDraft>(editKey(id));
  const paused = useActivity(({ queue }) => queue.paused);

  if (draft) {
    return (
      <Page title="Edit task">
        <Note icon="pause">It does not start until you save or discard your changes.</Note>
        <TaskForm
          scope={id}
          draft={draft}
          submitLabel="Save changes"
          onChange={(next) => setEdit(id, next)}
          onCancel={() => setEdit(id, undefined)}
          onSubmit={async (edited) => {
            await api.editTask({ id, ...edited });
            setEdit(id, undefined);
          }}
        />
      </Page>
    );
  }
  const resume = (
    <button type="button" className="button small" onClick={() => pauseQueue(false)}>
      Resume the queue
    </button>
  );
  return (
    <Page title="Queued task">
      <Note
        tone={paused ? 'attention' : 'active'}
        icon={paused ? 'pause' : 'clock'}
        action={paused && resume}
      >
        {task.waitingFor || 'Starting'}
      </Note>
      <div className="panel stack">
        <p className="prose queued-text" dir="auto">
          {text}
        </p>
        <Facts task={task} />
      </div>
      <div className="row">
        <button type="button" className="button" onClick={() => startEditing(task)}>
          Edit
        </button>
        <button type="button" className="button danger" onClick={() => cancelTask(task)}>
          Cancel task
        </button>
      </div>
    </Page>
  );
}

function Facts({ task: { options } }: { task: QueuedTask }) {
  const facts = {
    Desktop: desktopWords(options.desktop),
    'Ask before': MODE_LABELS[options.approval.mode],
    'Work folder': options.workFolder ?? 'A new folder of its own',
    ...(options.files?.length ? { Files: options.files.join('\n') } : {}),
    Model: useModelName(options.model),
    Limits: `${counted(options.maxSteps, 'step')} and ${formatCost(options.maxCost)}`,
  };
  return (
    <dl className="queued-facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt className="muted">{name}</dt>
          <dd className="prose">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
