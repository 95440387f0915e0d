import './storage-section.css';
import { useRef, useState } from 'react';
import type { StorageUse } from '../../shared/sessions/history.ts';
import { counted, formatBytes } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { refresh, useCall } from '../stores/queries.ts';
import { changeSettings, useSetup } from '../stores/setup.ts';
import { ProblemNote } from '../widgets/note.tsx';
import { Select } from '../widgets/select.tsx';
import { useWork } from '../widgets/use-work.ts';
import { Confirm } from './confirm.tsx';

const OFFERED_DAYS = [7, 30, 90, 365];

export function StorageSection() {
  const { retentionDays } = useSetup(({ settings }) => settings);
  const section = useRef<HTMLDivElement>(null);
  /** A rule that has been chosen and not yet confirmed, or the wish to delete everything. */
  const [asking, setAsking] = useState<number | 'all'>();
  const [deleted, setDeleted] = useState<number>();
  const use = useCall('getStorageUse');
  const { busy, problem, run } = useWork();

  function settle(work?: () => Promise<number>): void {
    section.current?.querySelector<HTMLElement>(asking === 'all' ? '.storage-all button' : 'select')?.focus();
    setAsking(undefined);
    if (!work) return;
    void run(async () => {
      setDeleted(undefined);
      setDeleted(await work().finally(() => void refresh('getStorageUse')));
    });
  }

  function choose(choice: string): void {
    const days = choice === 'never' ? null : Number.parseInt(choice, 10);
    setAsking(days === null || days === retentionDays ? undefined : days);
    if (days === null) void changeSettings({ retentionDays: null });
  }

  const chosen = typeof asking === 'number' ? asking : retentionDays;
  const offered = [...OFFERED_DAYS, ...(retentionDays ? [retentionDays] : [])].sort((a, b) => a - b);
  const choices: Record<string, string> = {
    never: 'Never',
    ...Object.fromEntries(
      offered.map((days) => [`${days}d`, `After ${counted(days, 'day')} without activity`]),
    ),
  };
  return (
    <div ref={section} className="stack">
      {use.value ? <Usage {...use.value} /> : !use.problem && <p className="muted storage-use">Measuring…</p>}
      <div className="field-grid">
        <Select
          label="Delete old sessions"
          choices={choices}
          value={chosen === null ? 'never' : `${chosen}d`}
          hint="Pinned sessions are kept, and so are the files in work folders."
          onChange={choose}
        />
      </div>
      {typeof asking === 'number' && (
        <RetentionPreview
          key={asking}
          days={asking}
          onCancel={() => settle()}
          onConfirm={() =>
            settle(() => changeSettings({ retentionDays: asking }).then(() => api.applyRetention()))
          }
        />
      )}
      <div className="row storage-all">
        <button
          type="button"
          className="button danger"
          aria-disabled={busy || !use.value?.sessions}
          aria-expanded={asking === 'all'}
          onClick={() => !busy && use.value?.sessions && setAsking('all')}
        >
          Delete all sessions…
        </button>
        <p className="hint" role="status">
          {busy ? 'Deleting…' : deleted ? `Deleted ${counted(deleted, 'session')}.` : ''}
        </p>
      </div>
      {asking === 'all' && (
        <div className="storage-question">
          <Confirm
            verb="Delete all for good"
            onCancel={() => settle()}
            onConfirm={() => settle(() => api.deleteAllSessions())}
          >
            Delete every session that has ended, pinned ones too? Work folders, private desktops, memory and
            settings stay. Changes that you have not applied are lost.
          </Confirm>
        </div>
      )}
      <ProblemNote problem={problem ?? use.problem} />
    </div>
  );
}

function Usage({ sessions, ...bytes }: StorageUse) {
  const parts = {
    'Pictures and output': bytes.pictureBytes,
    'Steps and search': bytes.databaseBytes,
    'Private desktops': bytes.desktopBytes,
    'Staged and earlier files': bytes.snapshotBytes,
  };
  const total = Object.values(parts).reduce((sum, part) => sum + part);
  return (
    <div className="storage-use">
      <p>
        Deskhand keeps {counted(sessions, 'session')} and uses <strong>{formatBytes(total)}</strong> in all.
      </p>
      <dl>
        {Object.entries(parts).map(([name, size]) => (
          <div key={name}>
            <dt className="hint">{name}</dt>
            <dd className="field-label">{formatBytes(size)}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** It leaves the focus in the list of rules, which the arrow keys are still going through. */
function RetentionPreview({ days, ...answers }: { days: number; onConfirm(): void; onCancel(): void }) {
  const { value: count, problem } = useCall('countExpired', { days });
  return (
    <div className="storage-question" role="status">
      <ProblemNote problem={problem} />
      {count !== undefined && (
        <Confirm
          verb={count > 0 ? `Delete ${counted(count, 'session')} and set the rule` : 'Set the rule'}
          takesFocus={false}
          {...answers}
        >
          This rule would delete {count > 0 ? <strong>{counted(count, 'session')}</strong> : 'no session'}{' '}
          now, and from then on each one that has had no activity for {counted(days, 'day')}.
        </Confirm>
      )}
    </div>
  );
}
