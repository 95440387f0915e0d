import './note.css';
import { type ReactNode, type Ref, useEffect, useRef } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { Icon, type IconName } from './icon.tsx';
import type { Tone } from './tones.ts';

interface Props {
  tone?: Tone;
  icon?: IconName;
  role?: 'alert' | 'status';
  action?: ReactNode;
  ref?: Ref<HTMLDivElement>;
  children: ReactNode;
}

export function Note({ tone = 'plain', icon = 'info', role, action, ref, children }: Props) {
  return (
    <div ref={ref} className="note" data-tone={tone} role={role}>
      <span className="note-icon toned">
        <Icon name={icon} />
      </span>
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

/** It comes into sight, since the button that caused it may be the last thing on the screen. */
export function ProblemNote({ problem, action }: { problem: Problem | undefined; action?: ReactNode }) {
  const note = useRef<HTMLDivElement>(null);
  const cause = problem?.cause;
  useEffect(() => void (cause && note.current?.scrollIntoView({ block: 'nearest' })), [cause]);
  if (!problem) return null;
  return (
    <Note ref={note} tone="bad" icon="alert" role="alert" action={action}>
      <strong>{problem.cause}</strong> {problem.fix}
    </Note>
  );
}
