import './command-line.css';
import { CopyButton } from './copy-button.tsx';

/** Text to paste somewhere else. */
export function CommandLine({ text }: { text: string }) {
  return (
    <div className="row command-line">
      <code className="grow prose">{text}</code>
      <CopyButton text={text} />
    </div>
  );
}
