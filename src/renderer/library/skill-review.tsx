import { useEffect, useRef, useState } from 'react';
import { fileFacts, type ReviewedFile, type SkillReview, unhidden } from '../../shared/library.ts';
import { counted } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { announce } from '../stores/messages.ts';
import { ArmedButton } from '../widgets/armed-button.tsx';
import { Icon } from '../widgets/icon.tsx';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { Page } from '../widgets/page.tsx';
import { useWork } from '../widgets/use-work.ts';

interface Props {
  review: SkillReview;
  onReread(): void;
  onClose(): void;
}

/** Laying out more than this at once would hold up the window, so later files open on request. */
const OPEN_BYTES = 300_000;

/** The whole of a skill, as plain text. The button that says yes comes after all of it. */
export function SkillReviewPage({ review, onReread, onClose }: Props) {
  const { name, description, files, cautions, source, hash, ready } = review;
  const { problem, busy, run } = useWork();
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => top.current?.focus({ preventScroll: true }), []);

  const approve = () =>
    run(async () => {
      await api.approveSkill({ source, hash });
      announce(`${name} is ready.`);
      onClose();
    });
  const back = (
    <button type="button" className="button" onClick={onClose}>
      Back to skills
    </button>
  );
  const reread = (
    <button type="button" className="button small" onClick={onReread}>
      Review again
    </button>
  );
  let bytes = 0;

  return (
    <Page title={ready ? unhidden(name) : `Review “${unhidden(name)}”`} aside={back}>
      <div ref={top} className="library-section" tabIndex={-1}>
        <div className="library-words">
          <p className="prose" dir="auto">
            {unhidden(description)}
          </p>
          <p className="hint prose">
            {counted(files.length, 'file')}
            {'folder' in source && ` in ${source.folder}`}
          </p>
        </div>
        {cautions.length > 0 && (
          <Note tone="attention" icon="alert">
            {cautions.map((caution) => (
              <p key={caution}>{unhidden(caution)}</p>
            ))}
          </Note>
        )}
        {files.map((file) => {
          bytes += file.text?.length ?? 0;
          return <FileBox key={file.path} file={file} startsOpen={bytes <= OPEN_BYTES} />;
        })}
        <ProblemNote problem={problem} action={reread} />
        {!ready && (
          <div className="row">
            <p className="grow muted">
              Claude will follow these instructions and may run these files. Your approval settings still
              hold.
            </p>
            <ArmedButton className="button primary" aria-disabled={busy} onClick={approve}>
              {'folder' in source ? 'Install' : 'Let Claude use it'}
            </ArmedButton>
            <button type="button" className="button" onClick={onClose}>
              Cancel
            </button>
          </div>
        )}
      </div>
    </Page>
  );
}

function FileBox({ file, startsOpen }: { file: ReviewedFile; startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  const { path, text, change } = file;
  return (
    <details className="skill-file" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <Icon name="down" />
        <code className="prose">{unhidden(path)}</code>
        {change && (
          <span className="chip" data-tone="attention">
            {change === 'new' ? 'New' : 'Changed'}
          </span>
        )}
        <span className="hint">{fileFacts(file)}</span>
      </summary>
      {open && text && (
        <pre className="prose" data-words={/\.(md|txt)$/i.test(path) || undefined}>
          {unhidden(text.trimEnd())}
        </pre>
      )}
      {!text && (
        <p className="muted">{text === null ? 'This is not text, so it cannot be shown.' : 'It is empty.'}</p>
      )}
    </details>
  );
}
