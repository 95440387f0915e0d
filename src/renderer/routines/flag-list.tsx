import { useId, useState } from 'react';
import { freeName, resolveFlag } from '../../shared/routines/edits.ts';
import type { Flag, Resolution, RoutineDraft } from '../../shared/routines/routines.ts';
import { readable } from '../../shared/routines/step-words.ts';
import { shorten } from '../../shared/text.ts';
import { ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';
import { parkFocus } from './focus.ts';
import { valueName } from './value-form.tsx';

const LABELS: Record<Resolution, string> = {
  value: 'Make it a required value',
  ask: 'Ask Claude each time',
  keep: 'It never changes',
};

interface Props {
  draft: RoutineDraft;
  onEdit(draft: RoutineDraft, spoken: string): void;
}

export function FlagList({ draft, onEdit }: Props) {
  if (draft.flags.length === 0) return null;
  return (
    <section aria-label="To decide">
      <h2 className="eyebrow">To decide: these may be different next time</h2>
      <ul className="library-list" data-tone="attention">
        {draft.flags.map((flag) => (
          <FlagRow key={flag.id} flag={flag} draft={draft} onEdit={onEdit} />
        ))}
      </ul>
    </section>
  );
}

function FlagRow({ flag, draft, onEdit }: Props & { flag: Flag }) {
  const [name, setName] = useState(() => freeName(draft, flag.suggestedName));
  const { problem, run } = useWork();
  const about = useId();
  const numbers = draft.steps.flatMap(({ id }, index) => (flag.steps.includes(id) ? [index + 1] : []));

  async function resolve(as: Resolution): Promise<void> {
    const next = resolveFlag(draft, flag.id, as, as === 'value' ? valueName(name) : undefined);
    parkFocus();
    onEdit(next, 'Decided.');
  }

  return (
    <li className="library-row">
      <div className="library-words">
        <p id={about} className="prose">
          <strong>
            {flag.text ? `“${shorten(readable(flag.text), 200)}”` : flag.words ? 'The text' : 'A choice'}
          </strong>{' '}
          in {numbers.length > 1 ? 'steps' : 'step'} {numbers.join(', ')}
        </p>
        <p className="muted">{flag.reason}</p>
        <div className="row flag-choices">
          {flag.resolutions.map((as) => (
            <span key={as} className="row">
              <button
                type="button"
                className={as === 'keep' ? 'button small quiet' : 'button small'}
                aria-describedby={about}
                onClick={({ detail }) => detail < 2 && run(() => resolve(as))}
              >
                {LABELS[as]}
              </button>
              {as === 'value' && (
                <label className="row hint">
                  named
                  <input
                    className="input"
                    dir="auto"
                    value={name}
                    onChange={({ target }) => setName(target.value)}
                  />
                </label>
              )}
            </span>
          ))}
        </div>
        <ProblemNote problem={problem} />
      </div>
    </li>
  );
}
