import './queued-view.css';
import { useEffect } from 'react';
import type { QueuedTask } from '../../shared/tasks.ts';
import { counted, desktopLabel, formatCost } from '../../shared/words.ts';
import { api } from '../bridge.ts';
import type { TaskDraft } from '../new-task/task-draft.ts';
import { TaskForm } from '../new-task/task-form.tsx';
import { MODE_LABELS } from '../options/approval-switch.tsx';
import { useModelName } from '../options/model-fields.tsx';
import { tellKey } from '../session/tell-box.tsx';
import { useActivity } from '../stores/activity.ts';
import { getDraft, setDraft, useDraft } from '../stores/drafts.ts';
import { showProblem } from '../stores/messages.ts';
import { Note } from '../widgets/note.tsx';
import { Page } from '../widgets/page.tsx';
import { cancelTask, editKey, pauseQueue, startEditing } from './actions.ts';

/** If the task started while it was being edited, the edit is kept where it can still be sent. */
function rescueEdit(id: string, original: string): void {
  const draft = getDraft<TaskDraft>(editKey(id));
  const { queue, sessions } = useActivity.getState();
  if (!draft || (!sessions[id] && queue.tasks.some((task) => task.id === id))) return;
  setDraft(editKey(id), undefined);
  if (draft.text === original) return;
  setDraft(tellKey(id), draft.text);
  showProblem({
    cause: 'The task left the queue before your edit was saved.',
    fix: 'If it has started, your new text is in its message box, ready to send.',
  });
}

export function QueuedView({ task }: { task: QueuedTask }) {
  const { id, text } = task;
  const [draft, setEdit] = useDraft<TaskDraft>(editKey(id));
  const paused = useActivity(({ queue }) => queue.paused);
  useEffect(() => () => rescueEdit(id, text), [id, text]);

  if (draft) {
    return (
      <Page title="Edit task">
        <TaskForm
          scope={id}
          draft={draft}
          submitLabel="Save changes"
          onChange={setEdit}
          onCancel={() => setEdit(undefined)}
          onSubmit={async (edited) => {
            await api.editTask({ id, ...edited });
            setEdit(undefined);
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
    Desktop: desktopLabel(options.desktop),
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
