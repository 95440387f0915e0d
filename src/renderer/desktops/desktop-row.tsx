import { useId, useState } from 'react';
import type { DesktopEntry } from '../../shared/ipc/desktops.ts';
import { unsavedWords } from '../../shared/wording/desktops.ts';
import { api } from '../bridge.ts';
import { useActivity } from '../stores/activity.ts';
import { openTask } from '../stores/navigation.ts';
import { ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';
import { InstalledPrograms } from './installed-programs.tsx';
import { Confirm, useWarned } from './use-warned.tsx';

export const nameOf = ({ name }: DesktopEntry): string => name ?? 'Throwaway desktop';

export const CLOSE_ANYWAY = 'Close and lose it';

interface Props {
  desktop: DesktopEntry;
  /** False for the usual desktop before its first use, when there is nothing to remove. */
  stored: boolean;
  onOpen(): Promise<void>;
}

export function DesktopRow({ desktop, stored, onOpen }: Props) {
  const { key, name, session, display, usedBy, unsaved } = desktop;
  const closing = useWarned(CLOSE_ANYWAY);
  const task = useActivity(({ sessions }) => sessions[usedBy ?? session ?? '']?.title);
  const { busy, problem, run } = useWork();
  const [removing, setRemoving] = useState(false);
  const title = useId();
  const button = (label: string, work: () => Promise<unknown>, look = '') => (
    <button
      type="button"
      className={`button small ${look}`}
      aria-describedby={title}
      aria-disabled={busy || closing.busy}
      onClick={() => run(work)}
    >
      {label}
    </button>
  );
  const state = usedBy
    ? `In use by ${task ? `“${task}”` : 'a task'}`
    : !display
      ? 'Closed'
      : name
        ? `Open${unsaved ? `. ${unsavedWords(unsaved)}` : ''}`
        : `Left open by ${task ? `“${task}”` : 'a task'}. Closing wipes it.`;
  return (
    <li className="desktop-row">
      <div className="row">
        <span
          className="dot"
          data-tone={usedBy ? 'active' : unsaved ? 'attention' : display ? 'good' : 'plain'}
        />
        <div className="grow">
          <h2 id={title} className="one-line" dir="auto">
            {nameOf(desktop)}
          </h2>
          <p className="hint one-line">{state}</p>
        </div>
        {usedBy ? (
          button('Show the task', async () => openTask(usedBy))
        ) : (
          <>
            {name && stored && button('Remove', async () => setRemoving(true), 'quiet')}
            {display &&
              button('Close', async () => closing.start((force) => api.closeDesktop({ key, force })))}
            {button(display ? 'Show' : 'Open', onOpen)}
          </>
        )}
      </div>
      {removing && name && !usedBy && (
        <Confirm
          action="Remove for good"
          onCancel={() => setRemoving(false)}
          onConfirm={() => run(() => api.removeDesktop({ name }).finally(() => setRemoving(false)))}
        >
          This deletes the home folder of “<bdi>{name}</bdi>”, with its logins. Work folders stay.
        </Confirm>
      )}
      {display && !usedBy && closing.note}
      <ProblemNote problem={problem} />
      {name && <InstalledPrograms key={`${stored}`} desktop={name} />}
    </li>
  );
}
