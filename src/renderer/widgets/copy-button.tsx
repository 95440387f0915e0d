import { useEffect, useState } from 'react';
import { api } from '../bridge.ts';
import { announce, attempt } from '../stores/messages.ts';

const CONFIRMATION_MS = 2000;

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    announce('Copied');
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <button
      type="button"
      className="button small"
      onClick={async () => setCopied(await attempt(api.copyText({ text })))}
    >
      {copied ? 'Copied' : 'Copy'}
    </button>
  );
}
