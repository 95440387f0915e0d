import './history-form.css';
import { useState } from 'react';
import type { ExportFormat } from '../../shared/sessions/history.ts';
import { api } from '../bridge.ts';
import { ProblemNote } from '../widgets/note.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { useWork } from '../widgets/use-work.ts';
import { focusOn } from './confirm.tsx';

const FORMATS: Record<ExportFormat, string> = { html: 'HTML report', json: 'JSON' };
const ABOUT = {
  html: 'One page for a colleague. It opens in any browser, offline.',
  json: 'Every event, for other programs.',
};

export function ExportForm({ session }: { session: string }) {
  const [format, setFormat] = useState<ExportFormat>('html');
  const [pictures, setPictures] = useState(true);
  const [saved, setSaved] = useState<string | null>(null);
  const { busy, problem, run } = useWork();
  const save = () =>
    run(async () => {
      setSaved(null);
      setSaved(await api.exportSession({ session, format, pictures }));
    });
  return (
    <div className="history-form stack">
      <div className="field">
        <Segmented<ExportFormat> label="Format" choices={FORMATS} value={format} onChange={setFormat} />
        <p className="hint">{ABOUT[format]}</p>
      </div>
      <label className="check">
        <input type="checkbox" checked={pictures} onChange={({ target }) => setPictures(target.checked)} />
        <span>
          Include pictures
          <span className="hint">
            Secrets are taken out of text, but a picture shows all that was on the screen.
          </span>
        </span>
      </label>
      <ProblemNote problem={problem} />
      <div className="row">
        <button ref={focusOn} type="button" className="button primary" aria-disabled={busy} onClick={save}>
          Save…
        </button>
        <p className="hint prose grow" role="status">
          {busy && 'Saving…'}
          {saved && (
            <>
              Saved as <bdi>{saved}</bdi>
            </>
          )}
        </p>
      </div>
    </div>
  );
}
