import { useEffect, useState } from 'react';
import type { BrowserOffer as Offer } from '../../shared/system.ts';
import { api } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';

/** One step to a browser that can start on a private desktop. It shows nothing where there is one. */
export function BrowserOffer({ onInstalled }: { onInstalled?(): void }) {
  const [offer, setOffer] = useState<Offer | null>(null);
  const [done, setDone] = useState<string>();
  const { busy, problem, run } = useWork();
  useEffect(() => void attempt(api.getBrowserOffer().then(setOffer)), []);
  if (!offer) return null;
  if (done) {
    return (
      <Note tone="good" icon="check" role="status">
        {done}
      </Note>
    );
  }
  const install = () => run(() => api.installBrowser().then(setDone).then(onInstalled));
  const button = (
    <button type="button" className="button small" aria-disabled={busy} onClick={install}>
      {busy ? 'Installing…' : `Install ${offer.name}`}
    </button>
  );
  return (
    <>
      <Note tone="attention" action={button}>
        <strong>Claude needs Chrome or Chromium to use the web well.</strong> Deskhand can install{' '}
        {offer.name} from {offer.from}. The system asks for your password.
      </Note>
      <ProblemNote problem={problem} />
    </>
  );
}
