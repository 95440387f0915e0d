import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { EventOf } from '../../shared/sessions/events.ts';
import { createServer } from '../mcp/server.ts';
import { ClientWork } from '../mcp/work.ts';
import { Narrator } from './narrator.ts';
import { warn } from './output.ts';
import { optionsFor, withCore } from './run.ts';
import type { RunFlags } from './task-flags.ts';

/** Serves until the client leaves. Standard output is the protocol's alone. */
export function serve(flags: RunFlags & { askInClient?: boolean }): Promise<void> {
  return withCore(async (core) => {
    const options = await optionsFor(core, flags);
    const work = new ClientWork(core);
    async function cardText(request: EventOf<'approval_requested'>): Promise<string> {
      const narrator = new Narrator();
      for (const event of await core.history.shownEvents(request.session))
        if (event.seq < request.seq) narrator.tell(event);
      return narrator.card(request).replace(/^ {5}/gm, '');
    }
    const left = Promise.withResolvers<unknown>();
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, left.resolve);
    process.stdin.on('end', left.resolve).on('close', left.resolve);
    process.stdout.on('error', left.resolve);
    const served = serveStdio(
      () => createServer({ core, work, options, cardText: flags.askInClient ? cardText : undefined }),
      { onerror: ({ message }) => warn(message) },
    );
    await left.promise;
    await work.leave();
    await served.close();
  });
}
