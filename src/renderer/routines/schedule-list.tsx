import { useId, useRef, useState } from 'react';
import { takesFiles } from '../../shared/routines/routines.ts';
import { isLanding, type ShownSchedule, type Skip } from '../../shared/schedules.ts';
import { shorten } from '../../shared/text.ts';
import { statusLabel } from '../../shared/wording/labels.ts';
import { api } from '../bridge.ts';
import { useActivity } from '../stores/activity.ts';
import { announce, attempt } from '../stores/messages.ts';
import { openTask } from '../stores/navigation.ts';
import { useCall } from '../stores/queries.ts';
import { desktopWords } from '../task-form/task-draft.ts';
import { AttachedFiles } from '../task-form/task-files.tsx';
import { MODE_SUMMARIES } from '../task-form/task-form.tsx';
import { DeleteButton } from '../widgets/delete-button.tsx';
import { STATUS_TONES } from '../widgets/tones.ts';
import { parkFocus, takeFocus } from './focus.ts';
import { HeldFiles, ScheduleApproval } from './schedule-needs.tsx';
import { ScheduleValuesForm } from './schedule-values-form.tsx';
import { TimeForm } from './time-form.tsx';
import { useSchedules } from './use-schedules.ts';
import { WHILE_CLOSED } from './when-fields.tsx';
import { momentWords, standingSkip, whenWords } from './when-words.ts';

const skipWords = ({ count, reason }: Skip): string =>
  `${count > 1 ? `Skipped ${count} times` : 'Skipped'}. ${reason}`;

export function ScheduleList({ focus }: { focus: string | undefined }) {
  const { zone, today, schedules } = useSchedules();
  const moment = (at: number) => momentWords(at, { zone, today });
  if (schedules.length === 0) return null;
  return (
    <section aria-label="Schedules">
      <h2 className="eyebrow">Schedules</h2>
      <ul className="library-list">
        {schedules.map((schedule) => (
          <ScheduleRow
            key={schedule.id}
            schedule={schedule}
            moment={moment}
            focused={focus === schedule.id}
          />
        ))}
      </ul>
      <p className="hint routine-footnote">
        {WHILE_CLOSED} Times are in {zone.replaceAll('_', ' ')}.
      </p>
    </section>
  );
}

interface RowProps {
  schedule: ShownSchedule;
  focused: boolean;
  moment(at: number): string;
}

function ScheduleRow({ schedule, focused, moment }: RowProps) {
  const { id, title, fault, when, work, paused, active, next, runs, skips } = schedule;
  const about = useId();
  const [changing, setChanging] = useState<'when' | 'values'>();
  const changer = useRef<HTMLElement>(null);
  const routine = useCall('listRoutines').value?.find(
    (each) => 'routine' in work && each.id === work.routine,
  );
  const skip = standingSkip(schedule);
  const entries = [...runs, ...skips].sort((a, b) => b.at - a.at);
  const values = Object.entries('values' in work ? work.values : {});
  const { files = [] } = work.options;
  const facts = [
    'routine' in work ? 'Routine' : 'Task',
    desktopWords(work.options.desktop),
    MODE_SUMMARIES[work.options.approval.mode],
    ...values.map(([name, value]) => `${name}: ${shorten(value, 30)}`),
  ];
  function closeForm(): void {
    changer.current?.focus();
    setChanging(undefined);
  }
  const change = (what: 'when' | 'values', label: string) => (
    <button
      type="button"
      className="button small quiet"
      aria-describedby={about}
      aria-expanded={changing === what}
      onClick={({ currentTarget }) => {
        changer.current = currentTarget;
        setChanging(changing === what ? undefined : what);
      }}
    >
      {label}
    </button>
  );
  async function remove(): Promise<void> {
    parkFocus();
    if (await attempt(api.removeSchedule({ id }))) announce('The schedule is removed.');
  }
  return (
    <li ref={focused ? takeFocus : undefined} className="library-row schedule-row" tabIndex={-1}>
      <div className="library-words">
        <h3 id={about} className="one-line" dir="auto" title={'text' in work ? work.text : title}>
          {title}
        </h3>
        <p className="row">
          {whenWords(when)}
          <span className="chip" data-tone={active ? 'active' : 'plain'}>
            {paused
              ? 'Paused'
              : !active
                ? 'No more runs'
                : next === null
                  ? 'Watching'
                  : `Next: ${moment(next)}`}
          </span>
        </p>
        <p className="hint">{facts.join(' · ')}</p>
      </div>
      <div className="row library-actions">
        <DeleteButton verb="Remove" about={about} onConfirm={remove} />
        {change('values', routine?.values.length || values.length ? 'Change the values' : 'Change the files')}
        {change('when', isLanding(when) ? 'Change the folder' : 'Change the time')}
        {(paused || active) && (
          <button
            type="button"
            className="button small quiet"
            aria-describedby={about}
            onClick={() => attempt(api.pauseSchedule({ id, paused: !paused }))}
          >
            {paused ? 'Resume' : 'Pause'}
          </button>
        )}
        {!isLanding(when) && (
          <button
            type="button"
            className="button small"
            aria-describedby={about}
            onClick={({ detail }) => detail < 2 && attempt(api.runScheduleNow({ id }).then(openTask))}
          >
            Run now
          </button>
        )}
      </div>
      {files.length > 0 && changing !== 'values' && (
        <ul className="row schedule-files" aria-label="Files">
          <AttachedFiles
            files={files}
            onChange={(change) => attempt(api.setScheduleFiles({ id, ...change }))}
          />
        </ul>
      )}
      {changing === 'when' && (
        <TimeForm
          schedule={schedule}
          fileValues={routine?.values.filter(takesFiles).map(({ name }) => name) ?? []}
          close={closeForm}
        />
      )}
      {changing === 'values' && (
        <ScheduleValuesForm schedule={schedule} routine={routine} close={closeForm} />
      )}
      <HeldFiles schedule={schedule} />
      {'routine' in work && active && !fault && <ScheduleApproval when={when} work={work} />}
      {fault && (paused || active) && (
        <p className="hint toned schedule-log" data-tone="bad">
          It cannot run. {fault}
        </p>
      )}
      {skip && (
        <p className="hint toned schedule-log" data-tone="attention">
          {isLanding(when)
            ? 'Skipped'
            : skip.count > 1
              ? `Skipped ${skip.count} runs, the last due`
              : 'Skipped the run due'}{' '}
          {moment(skip.at)}. {skip.reason}
        </p>
      )}
      {entries.length > (skip ? 1 : 0) && (
        <details className="schedule-log">
          <summary className="hint">{skips.length > 0 ? 'Last runs and skips' : 'Last runs'}</summary>
          <ul>
            {entries.map((entry) => (
              <li key={'task' in entry ? entry.task : `${entry.at}${entry.reason}`} className="hint">
                <span>{moment(entry.at)}</span>
                {'task' in entry ? <RunLink run={entry} /> : <span>{skipWords(entry)}</span>}
              </li>
            ))}
          </ul>
        </details>
      )}
    </li>
  );
}

function RunLink({ run }: { run: ShownSchedule['runs'][number] }) {
  const session = useActivity(({ sessions }) => sessions[run.task]) ?? run.session;
  const queued = useActivity(({ queue }) => queue.tasks.find(({ id }) => id === run.task));
  if (!session && !queued) return <span>Cancelled or deleted</span>;
  return (
    <button
      type="button"
      className="library-link toned"
      data-tone={session ? STATUS_TONES[session.status] : 'plain'}
      onClick={() => openTask(run.task)}
    >
      {session ? statusLabel(session) : `Queued: ${queued?.waitingFor}`}
      {run.file && <bdi> · {run.file}</bdi>}
    </button>
  );
}
