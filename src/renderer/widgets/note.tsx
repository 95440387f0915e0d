import './note.css';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { Icon, type IconName } from './icon.tsx';
import type { Tone } from './tones.ts';

interface Props {
  tone?: Tone;
  icon?: IconName;
  role?: 'alert' | 'status';
  action?: ReactNode;
  children: ReactNode;
}

export function Note({ tone = 'plain', icon = 'info', role, action, children }: Props) {
  return (
    <div className="note" data-tone={tone} role={role}>
      <span className="note-icon toned">
        <Icon name={icon} />
      </span>
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

export function ProblemNote({ problem, action }: { problem: Problem | undefined; action?: ReactNode }) {
  if (!problem) return null;
  return (
    <Note tone="bad" icon="alert" role="alert" action={action}>
      <strong>{problem.cause}</strong> {problem.fix}
    </Note>
  );
}
