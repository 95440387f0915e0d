import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Link } from './link.tsx';

type Children = { children?: ReactNode };

// The answer's own levels would break the page's outline, so all sit one below the card's heading.
const Heading = ({ children }: Children) => <h3 dir="auto">{children}</h3>;

const COMPONENTS: Components = {
  a: ({ href, children }) => <Link url={href ?? ''}>{children}</Link>,
  // Loading a picture would tell its host what the address holds.
  img: ({ alt }) => <span className="muted">[Picture{alt && `: ${alt}`}]</span>,
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
  p: ({ children }) => <p dir="auto">{children}</p>,
  ul: ({ children }) => <ul dir="auto">{children}</ul>,
  ol: ({ children, start }) => (
    <ol dir="auto" start={start}>
      {children}
    </ol>
  ),
  table: ({ children }) => <table dir="auto">{children}</table>,
  th: ({ children, style }) => (children ? <th style={style}>{children}</th> : <td />),
  ...Object.fromEntries(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((tag) => [tag, Heading])),
};
const PLUGINS = [remarkGfm];

/** HTML in the text is shown as text. */
export default memo(function MarkdownBody({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
});
