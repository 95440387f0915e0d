import './routines.css';
import { showInvisible } from '../../shared/text.ts';
import { CopyButton } from '../widgets/copy-button.tsx';

/** What a replay gave back. It came from pages and programs, so it is shown as plain text. */
export function OutputTable({ outputs }: { outputs: Record<string, string> }) {
  return (
    <dl className="routine-outputs" aria-label="Outputs">
      {Object.entries(outputs).map(([name, text]) => (
        <div key={name}>
          <dt className="field-label">{name}</dt>
          <dd className="prose" dir="auto">
            {showInvisible(text)}
          </dd>
          <dd>
            <CopyButton text={text} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
