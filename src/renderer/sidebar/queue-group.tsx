import { useState } from 'react';
import type { QueuedTask } from '../../shared/tasks/tasks.ts';
import { cancelTask, moveTask, pauseQueue, queuedTitle } from '../queued/actions.ts';
import { startEditing } from '../queued/edits.ts';
import { UpcomingRun, useUpcoming } from '../routines/upcoming-runs.tsx';
import { useActivity } from '../stores/activity.ts';
import { useNavigation } from '../stores/navigation.ts';
import { Icon } from '../widgets/icon.tsx';
import { Popover } from '../widgets/popover.tsx';
import { TaskButton } from '../widgets/task-button.tsx';

const MOVES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

export function QueueGroup() {
  const { paused, tasks } = useActivity(({ queue }) => queue);
  const openedAt = useNavigation((state) => state.openedAt);
  const { state, upcoming } = useUpcoming();
  const [drag, setDrag] = useState<{ id: string; over?: number }>();
  const from = tasks.findIndex(({ id }) => id === drag?.id);
  const dragged = tasks[from];
  const toggle = paused ? 'Resume' : 'Pause';

  return (
    <section aria-label="Queued">
      <div className="sidebar-heading">
        <h2 className="eyebrow">Queued</h2>
        <button
          type="button"
          className={`button small ${paused ? '' : 'quiet'}`}
          aria-label={`${toggle} the queue`}
          onClick={() => pauseQueue(!paused)}
        >
          {toggle}
        </button>
      </div>
      {paused && (
        <p className="sidebar-notice" role="status">
          <strong>The queue is paused.</strong>{' '}
          {tasks.some(({ createdAt }) => createdAt < openedAt) &&
            'Tasks were waiting when Deskhand last closed. '}
          Nothing starts until you resume it.
        </p>
      )}
      {!paused && tasks.length + upcoming.length === 0 && (
        <p className="hint sidebar-empty">Nothing is queued.</p>
      )}
      <ul>
        {tasks.map((task, index) => (
          <li
            key={task.id}
            className="sidebar-item"
            data-drop={drag?.over !== index || index === from ? undefined : index < from ? 'before' : 'after'}
            draggable
            onDragStart={({ dataTransfer }) => {
              dataTransfer.effectAllowed = 'move';
              dataTransfer.setData('application/x-deskhand-task', task.id);
              setDrag({ id: task.id });
            }}
            onDragOver={(event) => {
              if (!drag) return;
              event.preventDefault();
              if (drag.over !== index) setDrag({ ...drag, over: index });
            }}
            onDrop={() => dragged && index !== from && moveTask(dragged, index)}
            onDragEnd={() => setDrag(undefined)}
          >
            <TaskButton
              id={task.id}
              title={queuedTitle(task)}
              detail={task.waitingFor}
              tone="plain"
              aria-keyshortcuts="Alt+ArrowUp Alt+ArrowDown"
              onKeyDown={(event) => {
                const move = event.altKey && MOVES[event.key];
                if (!move) return;
                event.preventDefault();
                void moveTask(task, index + move);
              }}
            />
            <TaskMenu task={task} index={index} last={index === tasks.length - 1} />
          </li>
        ))}
        {upcoming.map((schedule) => (
          <UpcomingRun key={schedule.id} schedule={schedule} state={state} />
        ))}
      </ul>
    </section>
  );
}

function TaskMenu({ task, index, last }: { task: QueuedTask; index: number; last: boolean }) {
  const items = [
    { label: 'Edit', shown: !task.followUp, run: () => startEditing(task) },
    { label: 'Move up', keys: 'Alt+↑', shown: index > 0, run: () => moveTask(task, index - 1) },
    { label: 'Move down', keys: 'Alt+↓', shown: !last, run: () => moveTask(task, index + 1) },
    { label: 'Cancel task', shown: true, run: () => cancelTask(task) },
  ].filter(({ shown }) => shown);
  return (
    <Popover
      label={`Actions for ${queuedTitle(task)}`}
      className="button small quiet square sidebar-more"
      face={<Icon name="more" />}
    >
      {(close) => (
        <div className="popover-menu">
          {items.map(({ label, keys, run }) => (
            <button
              key={label}
              type="button"
              className="button"
              onClick={() => {
                close();
                void run();
              }}
            >
              {label} {keys && <kbd aria-hidden>{keys}</kbd>}
            </button>
          ))}
        </div>
      )}
    </Popover>
  );
}
