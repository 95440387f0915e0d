import { NO_MODEL_LABEL } from '../../shared/wording/labels.ts';
import { Note, ProblemNote } from '../widgets/note.tsx';
import { useWork } from '../widgets/use-work.ts';
import { runSample } from './places.ts';

export function SampleOffer() {
  const { problem, run } = useWork();
  const action = (
    <button type="button" className="button" onClick={() => run(runSample)}>
      Run the sample
    </button>
  );
  return (
    <>
      <Note icon="screen" action={action}>
        <strong>Try it without a key.</strong> {NO_MODEL_LABEL}: on a private desktop it adds up some expenses
        in a terminal, then stops to ask you before it deletes a file.
      </Note>
      <ProblemNote problem={problem} />
    </>
  );
}
