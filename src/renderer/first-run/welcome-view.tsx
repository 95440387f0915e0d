import './welcome-view.css';
import { useEffect, useRef } from 'react';
import { useDraft } from '../stores/drafts.ts';
import { go } from '../stores/navigation.ts';
import { useSetup } from '../stores/setup.ts';
import { Page } from '../widgets/page.tsx';
import { ExamplesStep } from './examples-step.tsx';
import { KeyStep } from './key-step.tsx';
import { NoticeStep } from './notice-step.tsx';
import { SystemStep } from './system-step.tsx';

/** The notice comes first, so that someone who leaves early has still seen it. */
const STEPS = [
  { label: 'Good to know', title: 'Before you hand over a task', Body: NoticeStep },
  { label: 'This system', title: 'What this system has', Body: SystemStep },
  { label: 'Your key', title: 'Connect to Claude', Body: KeyStep },
  { label: 'First task', title: 'Try a first task', Body: ExamplesStep },
] as const;

export function WelcomeView() {
  const [index = 0, setIndex] = useDraft<number>('welcome-step');
  const { title, Body } = STEPS[index] ?? STEPS[0];
  const keyMissing = useSetup(({ key }) => key?.source === null);
  const lacksKey = Body === KeyStep && keyMissing;
  const last = index === STEPS.length - 1;
  const heading = useRef<HTMLHeadingElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each step is read from its heading
  useEffect(() => heading.current?.focus(), [index]);
  useEffect(() => () => setIndex(undefined), [setIndex]);

  const leave = () => go({ view: 'new' });
  const skip = !last && (
    <button type="button" className="button quiet" onClick={leave}>
      Skip the introduction
    </button>
  );
  return (
    <Page title="Welcome to Deskhand" aside={skip}>
      <ol className="welcome-steps" aria-label="Steps of the introduction">
        {STEPS.map(({ label }, at) => (
          <li key={label}>
            <button
              type="button"
              aria-current={at === index ? 'step' : undefined}
              onClick={() => setIndex(at)}
            >
              {at + 1}. {label}
            </button>
          </li>
        ))}
      </ol>
      <section className="panel stack" aria-label={title}>
        <h2 ref={heading} className="welcome-heading" tabIndex={-1}>
          {title}
        </h2>
        <Body />
      </section>
      <div className="row welcome-end">
        <button
          type="button"
          className={lacksKey || last ? 'button' : 'button primary'}
          onClick={last ? leave : () => setIndex(index + 1)}
        >
          {last ? 'Write my own task' : lacksKey ? 'Go on without a key' : 'Next'}
        </button>
        {index > 0 && (
          <button type="button" className="button quiet" onClick={() => setIndex(index - 1)}>
            Back
          </button>
        )}
        <p className="hint">Help › Getting started brings you back here.</p>
      </div>
    </Page>
  );
}
