import { useId } from 'react';
import type { KeyPlace } from '../../shared/secrets.ts';
import { ChoiceCard } from '../task-form/choice-card.tsx';

export type FallbackPlace = Exclude<KeyPlace, 'keyring'>;

const PLACES = [
  { place: 'memory', title: 'For this run only', detail: 'You enter it again after each start.' },
  { place: 'file', title: 'In a file', detail: 'Only you can read it, but it is not encrypted.' },
] as const;

interface Props {
  kept: 'key' | 'secret';
  value: FallbackPlace;
  onChange(place: FallbackPlace): void;
}

/** Asks where to keep a key or a secret on a system that has no keyring. */
export function KeyPlaceChoice({ kept, value, onChange }: Props) {
  const id = useId();
  return (
    <div className="field">
      <p id={id}>This system has no keyring. Where should the {kept} be kept?</p>
      <div className="field-grid" role="radiogroup" aria-labelledby={id}>
        {PLACES.map(({ place, title, detail }) => (
          <ChoiceCard
            key={place}
            name={id}
            title={title}
            detail={detail}
            checked={value === place}
            onChoose={() => onChange(place)}
          />
        ))}
      </div>
    </div>
  );
}
