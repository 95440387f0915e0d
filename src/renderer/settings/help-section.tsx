import { useState } from 'react';
import { api } from '../bridge.ts';
import { go } from '../stores/navigation.ts';
import { useSetup } from '../stores/setup.ts';
import { ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';

export function HelpSection() {
  const version = useSetup(({ info }) => info.version);
  const [copied, setCopied] = useState(false);
  const { busy, problem, run } = useWork();
  return (
    <>
      <div className="row">
        <button type="button" className="button" onClick={() => go({ view: 'welcome' })}>
          Getting started
        </button>
        <button type="button" className="button" onClick={() => go({ view: 'shortcuts' })}>
          Keyboard shortcuts
        </button>
        <button
          type="button"
          className="button"
          onClick={() => run(() => api.copyDiagnostics().then(() => setCopied(true)))}
        >
          Copy diagnostics
        </button>
        <p className="toned field-label" data-tone={busy ? 'plain' : 'good'} role="status">
          {busy ? 'One moment…' : copied && !problem && 'Copied.'}
        </p>
      </div>
      <ProblemNote problem={problem} />
      <p className="hint">
        This is Deskhand {version}. The diagnostics list versions, checks and recent faults. They hold no key,
        no secret and nothing from your tasks.
      </p>
    </>
  );
}
