import { type ReactNode, useRef, useState } from 'react';
import type { Attempt } from '../../shared/ipc/desktops.ts';
import { announce } from '../stores/messages.ts';
import { ArmedButton } from '../widgets/armed-button.tsx';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';

interface ConfirmProps {
  /** The words on the button that goes ahead. */
  action: string;
  onConfirm(): void;
  onCancel(): void;
  children: ReactNode;
}

/** Asks in place before something is overwritten. The focus goes to the harmless answer. */
export function Confirm({ action, onConfirm, onCancel, children }: ConfirmProps) {
  const [opener] = useState(document.activeElement);
  const answer = (then: () => void) => () => {
    if (opener instanceof HTMLElement) opener.focus();
    then();
  };
  const buttons = (
    <>
      <ArmedButton className="button small danger" onClick={answer(onConfirm)}>
        {action}
      </ArmedButton>
      {/* biome-ignore lint/a11y/noAutofocus: it answers the person's own click */}
      <button type="button" className="button small" autoFocus onClick={answer(onCancel)}>
        Cancel
      </button>
    </>
  );
  return (
    <Note tone="attention" icon="alert" role="alert" action={buttons}>
      {children}
    </Note>
  );
}

/** Runs a call that may warn first. `note` shows its warning, its fault or what it did. */
export function useWarned(anyway: string) {
  const { busy, problem, run } = useWork();
  const [result, setResult] = useState<Attempt>();
  const last = useRef<(force: boolean) => Promise<Attempt>>(undefined);

  const start = (call: (force: boolean) => Promise<Attempt>, force = false) =>
    run(async () => {
      last.current = call;
      setResult(undefined);
      const next = await call(force);
      if ('done' in next) announce(next.done);
      setResult(next);
    });

  const note = !result ? (
    <ProblemNote problem={problem} />
  ) : 'done' in result ? (
    <Note tone="good" icon="check">
      {result.done}
    </Note>
  ) : (
    <Confirm
      action={anyway}
      onConfirm={() => last.current && start(last.current, true)}
      onCancel={() => setResult(undefined)}
    >
      {result.warning}
    </Confirm>
  );
  return { busy, start, note };
}
