import type { Server } from '../../shared/connectors.ts';
import { serverLines } from '../../shared/wording/connectors.ts';

export function ServerText({ server }: { server: Server }) {
  return (
    <pre className="prose connector-server" dir="ltr">
      {serverLines(server).join('\n')}
    </pre>
  );
}
