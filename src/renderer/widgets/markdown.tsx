import './markdown.css';
import { lazy, Suspense } from 'react';

// The parser is a large part of the page's code, and start-up does not need it.
const MarkdownBody = lazy(() => import('./markdown-body.tsx'));

export function Markdown({ text }: { text: string }) {
  const plain = (
    <p className="prose" dir="auto">
      {text}
    </p>
  );
  return (
    <div className="markdown">
      <Suspense fallback={plain}>
        <MarkdownBody text={text} />
      </Suspense>
    </div>
  );
}
