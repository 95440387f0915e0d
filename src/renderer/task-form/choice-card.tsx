import './choice-card.css';
import type { ReactNode } from 'react';

interface Props {
  /** The radio group. */
  name: string;
  title: string;
  detail: string;
  checked: boolean;
  preview?: ReactNode;
  onChoose(): void;
}

export function ChoiceCard({ name, title, detail, checked, preview, onChoose }: Props) {
  return (
    <label className="choice-card">
      {preview && <span className="choice-card-preview">{preview}</span>}
      <span className="check">
        <input type="radio" name={name} checked={checked} onChange={onChoose} />
        <span className="grow">
          <span className="field-label">{title}</span> <span className="hint">{detail}</span>
        </span>
      </span>
    </label>
  );
}
