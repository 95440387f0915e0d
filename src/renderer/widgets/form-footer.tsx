import './form-footer.css';
import type { ComponentProps, ReactNode } from 'react';
import { ProblemNote } from './note.tsx';

/** A long form's buttons and what went wrong with them, kept in sight while the form scrolls. */
export function FormFooter({
  problem,
  children,
}: Pick<ComponentProps<typeof ProblemNote>, 'problem'> & { children: ReactNode }) {
  return (
    <div className="form-footer stack">
      <ProblemNote problem={problem} />
      <div className="row">{children}</div>
    </div>
  );
}
