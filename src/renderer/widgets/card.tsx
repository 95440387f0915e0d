import './card.css';
import type { ReactNode } from 'react';
import { Icon, type IconName } from './icon.tsx';
import { ScrollBox } from './scroll-box.tsx';
import type { Tone } from './tones.ts';

interface Props {
  title: string;
  icon: IconName;
  tone: Tone;
  /** Beside the title. */
  aside?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Card({ title, icon, tone, aside, actions, children }: Props) {
  return (
    <section className="card" aria-label={title} data-tone={tone}>
      <div className="row">
        <h2 className="card-title toned grow">
          <Icon name={icon} /> {title}
        </h2>
        {aside}
      </div>
      <ScrollBox label="Details" className="card-body">
        {children}
      </ScrollBox>
      {actions && <div className="row">{actions}</div>}
    </section>
  );
}
