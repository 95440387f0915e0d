import './diff.css';
import { memo, useState } from 'react';
import { counted, showInvisible } from '../../../shared/text.ts';
import { diffLines } from './diff-lines.ts';

const LINES_AT_ONCE = 1000;
const SIGNS = { added: '+', removed: '−', same: '', hunk: '' };

export const Diff = memo(function Diff({ diff }: { diff: string }) {
  const [limit, setLimit] = useState(LINES_AT_ONCE);
  const lines = diffLines(diff);
  return (
    <div className="diff" dir="ltr">
      {lines.slice(0, limit).map(({ kind, text, number }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: lines never move
        <div key={index} className="diff-line" data-kind={kind}>
          <span aria-hidden>{number}</span>
          <span>{SIGNS[kind]}</span>
          <code className="prose">{showInvisible(text)}</code>
        </div>
      ))}
      {lines.length > limit && (
        <button type="button" className="button small" onClick={() => setLimit(limit + LINES_AT_ONCE)}>
          Show more ({counted(lines.length - limit, 'line')} left)
        </button>
      )}
    </div>
  );
});
