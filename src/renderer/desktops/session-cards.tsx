import './desktops.css';
import { useEffect, useId, useState } from 'react';
import { hasDocumentName } from '../../shared/documents.ts';
import type { FileChange } from '../../shared/sessions/events.ts';
import { isLive } from '../../shared/sessions/summary.ts';
import type { Timeline } from '../../shared/sessions/timeline.ts';
import { counted, showInvisible } from '../../shared/text.ts';
import { CHANGE_LABELS } from '../../shared/wording/staged.ts';
import { api } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';
import { useAnswer } from '../stores/queries.ts';
import { Icon } from '../widgets/icon.tsx';
import { CHANGE_TONES } from '../widgets/tones.ts';
import { DocumentDialog } from './document-dialog.tsx';
import { useWarned } from './use-warned.tsx';

/** What a session that has ended did in its work folder. */
export function DesktopCards({ timeline }: { timeline: Timeline }) {
  return isLive(timeline.summary.status) ? null : <FilesCard timeline={timeline} />;
}

function FilesCard({ timeline: { summary, entries, files: listed } }: { timeline: Timeline }) {
  const { id: session, workFolder } = summary;
  const { files = [], more = 0 } = listed ?? {};
  const restorable = useAnswer('canRestore', { session });
  // A session that was cut off never listed its changes.
  const cutOff = entries.findLast((entry) => entry.type === 'session_interrupted')?.seq ?? 0;
  const behind = summary.status === 'interrupted' && cutOff > (listed?.seq ?? 0);
  useEffect(() => void (behind && attempt(api.listChanges({ session }))), [behind, session]);
  const replacing = useWarned('Replace anyway');
  const restoring = useWarned('Restore');
  const restore = async (sure: boolean) =>
    sure
      ? { done: await api.restoreWorkFolder({ session }) }
      : {
          warning: `Put back what this task changed in ${workFolder}? What is in those places now, your own edits too, is set aside.`,
        };
  if (!listed || (listed.unapplied && files.length === 0)) return null;

  return (
    <section className="files-card" aria-label="Files">
      <div className="row">
        <h2 className="card-title">
          <Icon name="folder" /> Files
        </h2>
        <p className="hint one-line grow" title={workFolder}>
          {`${files.length + more === 0 ? 'No changes' : counted(files.length + more, 'change')} in `}
          <bdi>{workFolder.split('/').at(-1)}</bdi>
        </p>
        <button
          type="button"
          className="button small quiet"
          onClick={() => attempt(api.openWorkFile({ session, path: '.' }))}
        >
          Open the folder
        </button>
        {restorable && (
          <button
            type="button"
            className="button small"
            aria-disabled={restoring.busy}
            onClick={() => restoring.start(restore)}
          >
            Restore the folder
          </button>
        )}
      </div>
      {files.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and deleted files have no buttons
        <ul className="files-list" tabIndex={0} aria-label="Changed files">
          {files.map((file) => (
            <FileRow
              key={file.path}
              session={session}
              file={file}
              onReplace={() =>
                replacing.start((force) => api.replaceOriginal({ session, path: file.path, force }))
              }
            />
          ))}
          {more > 0 && <li className="hint">And {more.toLocaleString('en')} more.</li>}
        </ul>
      )}
      {replacing.note}
      {restoring.note}
    </section>
  );
}

function FileRow({ session, file, onReplace }: { session: string; file: FileChange; onReplace(): void }) {
  const { path, change, original } = file;
  const name = useId();
  const [previewed, setPreviewed] = useState(false);
  const button = (text: string, onClick: () => unknown, title?: string) => (
    <button
      type="button"
      className="button small quiet"
      aria-describedby={name}
      title={title}
      onClick={onClick}
    >
      {text}
    </button>
  );
  return (
    <li>
      <span className="chip" data-tone={CHANGE_TONES[change]}>
        {CHANGE_LABELS[change]}
      </span>
      <bdi id={name} className="one-line grow" title={showInvisible(path)}>
        {showInvisible(path)}
      </bdi>
      {change !== 'deleted' && (
        <span className="files-actions">
          {original && button('Replace original', onReplace, original)}
          {hasDocumentName(path) && button('Preview', () => setPreviewed(true))}
          {button('Open', () => attempt(api.openWorkFile({ session, path })))}
          {button('Show in folder', () => attempt(api.showWorkFile({ session, path })))}
        </span>
      )}
      {previewed && <DocumentDialog session={session} path={path} onClose={() => setPreviewed(false)} />}
    </li>
  );
}
