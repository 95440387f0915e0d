import type { MouseEvent, ReactNode } from 'react';
import { api } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';

/** Opens in the person's own browser, never in this window. Any other kind of address is only text. */
export function Link({ url, children }: { url: string; children: ReactNode }) {
  if (!/^(https?|mailto):/i.test(url)) return <span>{children}</span>;
  function open(event: MouseEvent): void {
    event.preventDefault();
    if (event.button < 2) void attempt(api.openLink({ url }));
  }
  return (
    <a href={url} title={url} draggable={false} onClick={open} onAuxClick={open}>
      {children}
    </a>
  );
}
