import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { Finding } from '../../../shared/actions/verdicts.ts';
import { counted, showInvisible } from '../../../shared/text.ts';
import { ScrollBox } from '../../widgets/scroll-box.tsx';
import { textRuns } from './text-runs.ts';

interface Props {
  text: string;
  findings: Finding[];
  /** Typed text, where a line break presses Enter and a tab moves on. Otherwise a command. */
  typed: boolean;
}

const LINES_IN_VIEW = 4;
const CHARACTERS_IN_VIEW = 200;

const RIGHT_TO_LEFT_WORD = /([\p{scx=Arabic}\p{scx=Hebrew}\p{scx=Syriac}\p{scx=Thaana}\p{scx=Nko}]+)/u;

/** Isolates right-to-left words. Side by side they would swap places, and `mv A B` would read as `mv B A`. */
function inRunningOrder(command: string): ReactNode[] {
  const parts = command.split(RIGHT_TO_LEFT_WORD);
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts never move
  return parts.map((part, index) => (index % 2 ? <bdi key={index}>{part}</bdi> : part));
}

/** All of the text, with its risky parts marked and nothing in it hidden. */
export function ExactText({ text, findings, typed }: Props) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // The risky part may be far down, behind harmless lines.
    box.current?.querySelector('mark')?.scrollIntoView({ block: 'nearest' });
  }, []);
  const spell = (part: string) =>
    typed
      ? showInvisible(part).replaceAll('\n', '⏎\n').replaceAll('\t', '⇥')
      : inRunningOrder(showInvisible(part));
  const lines = text.split('\n').length;
  return (
    <>
      <ScrollBox ref={box} label={typed ? 'The exact text' : 'The exact command'} className="approval-exact">
        <pre className="prose" dir={typed ? 'auto' : 'ltr'}>
          {textRuns(text, findings).map((run) =>
            run.risky ? <mark key={run.start}>{spell(run.text)}</mark> : spell(run.text),
          )}
        </pre>
      </ScrollBox>
      {(lines > LINES_IN_VIEW || text.length > CHARACTERS_IN_VIEW) && (
        <p className="hint">
          {counted(lines, 'line')} and {counted([...text].length, 'character')} in all.
        </p>
      )}
    </>
  );
}
