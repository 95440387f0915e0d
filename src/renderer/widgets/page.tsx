import './page.css';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** Beside the title. */
  aside?: ReactNode;
  children: ReactNode;
}

/** The frame of a view that is one scrolling column. */
export function Page({ title, aside, children }: Props) {
  return (
    <div className="page" data-area tabIndex={-1}>
      <div className="page-column">
        <div className="row">
          <h1 className="page-title grow">{title}</h1>
          {aside}
        </div>
        {children}
      </div>
    </div>
  );
}
