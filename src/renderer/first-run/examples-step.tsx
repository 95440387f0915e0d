import { proposeTask } from '../new-task-view.tsx';
import { SampleOffer } from '../routines/sample-offer.tsx';

const EXAMPLES = {
  'Look something up':
    'Open the browser, find the height of Ben Nevis on Wikipedia, and tell me it in metres and in feet.',
  'Make a file':
    'Write a packing list for a rainy weekend of hiking, and save it as packing-list.txt in the work folder.',
  'Compare two things':
    'Find tomorrow’s weather for Lisbon and for Edinburgh, and save a small table of both as weather.csv in the work folder.',
  'Use a program':
    'Open a terminal, find out how much memory and disk space this desktop has, and tell me in one sentence.',
};

export function ExamplesStep() {
  return (
    <>
      <p>Choose one to fill in the task form. Nothing runs until you start it.</p>
      <div className="field-grid">
        {Object.entries(EXAMPLES).map(([title, text]) => (
          <button key={title} type="button" className="welcome-example" onClick={() => proposeTask(text)}>
            <span className="field-label">{title}</span> <span className="muted">{text}</span>
          </button>
        ))}
      </div>
      <SampleOffer />
    </>
  );
}
