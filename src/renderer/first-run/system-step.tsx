import { useEffect, useState } from 'react';
import type { MachineReport } from '../../shared/ipc/application.ts';
import type { SystemCheck } from '../../shared/system.ts';
import { counted } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { BrowserOffer } from '../desktops/browser-offer.tsx';
import { CommandLine } from '../widgets/command-line.tsx';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';

const MARKS = {
  ok: { tone: 'good', word: 'Ready' },
  warning: { tone: 'attention', word: 'Limited' },
  missing: { tone: 'bad', word: 'Missing' },
} as const;

export function SystemStep() {
  const [report, setReport] = useState<MachineReport>();
  const { busy, problem, run } = useWork();
  const check = () => run(async () => setReport(await api.checkMachine()));
  // biome-ignore lint/correctness/useExhaustiveDependencies: once, as the step opens
  useEffect(() => void check(), []);
  return (
    <>
      {report && <Findings {...report} />}
      <BrowserOffer onInstalled={check} />
      <ProblemNote problem={problem} />
      <div className="row">
        <button type="button" className="button small" aria-disabled={busy} onClick={check}>
          Check again
        </button>
        <p className="hint" role="status">
          {busy ? 'Checking…' : 'In a terminal, “deskhand doctor” makes the same checks.'}
        </p>
      </div>
    </>
  );
}

function Findings({ checks, command }: MachineReport) {
  const withStatus = (wanted: SystemCheck['status']) => checks.filter(({ status }) => status === wanted);
  const [missing, warnings, passed] = [withStatus('missing'), withStatus('warning'), withStatus('ok')];
  const lacking = [...missing, ...warnings];
  return (
    <>
      {missing.length > 0 ? (
        <Note tone="bad" icon="alert" role="status">
          Tasks cannot run until what is missing is installed.
        </Note>
      ) : (
        <Note tone={warnings.length > 0 ? 'attention' : 'good'} icon="check" role="status">
          {warnings.length > 0
            ? 'Tasks can run, with these limits.'
            : 'Everything that Deskhand needs is here.'}
        </Note>
      )}
      {command && (
        <div className="field">
          <p>Run this in a terminal, then check again:</p>
          <CommandLine text={command} />
        </div>
      )}
      {lacking.length > 0 && (
        <CheckList label="What is lacking" checks={lacking} hasCommand={Boolean(command)} />
      )}
      <details className="welcome-more">
        <summary>{counted(passed.length, 'check')} passed</summary>
        <CheckList label="What is ready" checks={passed} />
      </details>
    </>
  );
}

function CheckList({
  label,
  checks,
  hasCommand,
}: {
  label: string;
  checks: SystemCheck[];
  hasCommand?: boolean;
}) {
  return (
    <ul aria-label={label}>
      {checks.map((check) => (
        <li key={check.id} className="welcome-check">
          <span className="chip" data-tone={MARKS[check.status].tone}>
            {MARKS[check.status].word}
          </span>
          <p>
            <span className="field-label">{check.label}:</span> {check.detail}{' '}
            {hasCommand && check.install ? '' : check.fix}
          </p>
        </li>
      ))}
    </ul>
  );
}
