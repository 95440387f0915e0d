import { memo, type ReactNode } from 'react';
import type { RoutineStep } from '../../shared/routines/routines.ts';
import { readable, stepWords } from '../../shared/routines/step-words.ts';

interface Props {
  steps: RoutineStep[];
  /** The ids of those that wait for a decision. */
  flagged?: string[];
  /** `about` is the id of the step's words. */
  actions?(step: RoutineStep, about: string): ReactNode;
}

/** Every step, with nothing cut short. */
export function StepList({ steps, flagged, actions }: Props) {
  return (
    <ol className="library-list" aria-label="Steps of the routine">
      {steps.map((step, index) => (
        <li key={step.id} className="library-row routine-step">
          <div className="routine-step-words">
            <span className="hint">{index + 1}</span>
            <Words id={`routine-step-${index}`} step={step} flagged={flagged?.includes(step.id)} />
          </div>
          {actions && <div className="row library-actions">{actions(step, `routine-step-${index}`)}</div>}
        </li>
      ))}
    </ol>
  );
}

const Words = memo(({ id, step, flagged }: { id: string; step: RoutineStep; flagged?: boolean }) => {
  const { title, detail } = stepWords(step);
  const texts = [step.type === 'replace' ? readable(step.old) : '', detail ?? ''];
  const whole = texts.filter((text) => !title.includes(text.replaceAll('\n', '↵')));
  return (
    <div className="library-words">
      <p id={id} className="prose">
        {title} {step.optional && <span className="chip">Only if needed: {readable(step.optional)}</span>}{' '}
        {flagged && (
          <span className="chip" data-tone="attention">
            To decide
          </span>
        )}
      </p>
      {[...new Set(whole)].map((text) => (
        <pre key={text} className="prose routine-text">
          {text}
        </pre>
      ))}
    </div>
  );
});
