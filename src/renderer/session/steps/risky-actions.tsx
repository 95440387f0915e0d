import './risky-actions.css';
import { useMemo, useState } from 'react';
import type { Step } from '../../../shared/sessions/timeline.ts';
import { counted, showInvisible } from '../../../shared/text.ts';
import { decisionOf, isRisky, riskLabels } from '../../../shared/wording/steps.ts';
import { ExportForm } from '../../history/export-form.tsx';
import { Icon } from '../../widgets/icon.tsx';
import { Popover } from '../../widgets/popover.tsx';

const PAGE_SIZE = 30;

interface Props {
  session: string;
  steps: Step[];
  selected: number | undefined;
  onSelect(seq: number): void;
}

/** The part of an ended session's summary that the header (time, cost) and the dock (answer, files) leave. */
export function RiskyActions({ session, steps, selected, onSelect }: Props) {
  const risky = useMemo(() => steps.filter(isRisky), [steps]);
  const [open, setOpen] = useState(true);
  const [limit, setLimit] = useState(PAGE_SIZE);
  return (
    <section className="risky" aria-label="Summary">
      <div className="risky-heading">
        <h2 className="eyebrow grow">
          {risky.length === 0 ? (
            'No risky actions'
          ) : (
            <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
              {counted(risky.length, 'risky action')} <Icon name="down" />
            </button>
          )}
        </h2>
        <Popover label="Export" className="button small" face="Export">
          {() => <ExportForm session={session} />}
        </Popover>
      </div>
      {open && risky.length > 0 && (
        <ul className="risky-list">
          {risky.slice(0, limit).map((step) => (
            <Action key={step.seq} step={step} current={step.seq === selected} onSelect={onSelect} />
          ))}
          {risky.length > limit && (
            <li>
              <button type="button" className="button small quiet" onClick={() => setLimit(limit * 3)}>
                Show more
              </button>
            </li>
          )}
        </ul>
      )}
    </section>
  );
}

function Action({ step, current, onSelect }: { step: Step; current: boolean; onSelect(seq: number): void }) {
  const { text, tone } = decisionOf(step);
  const title = showInvisible(step.description.title);
  const why = [...riskLabels(step), `step ${step.number}`].join(' · ');
  return (
    <li>
      <button
        type="button"
        className="risky-action"
        data-tone={tone}
        aria-current={current || undefined}
        title={`${showInvisible(step.description.summary)}\n${why}\n${text}`}
        onClick={() => onSelect(step.seq)}
      >
        <span className="dot" />
        <span className="one-line">{step.description.kind === 'shell' ? <code>{title}</code> : title}</span>
        <span className="hint">Step {step.number}</span>
        <span className="hint risky-decision">
          {riskLabels(step).map((label) => `${label} · `)}
          <span className="toned">{text}</span>
        </span>
      </button>
    </li>
  );
}
