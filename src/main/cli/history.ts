import { z } from 'zod';
import { HistoryQuery, type SessionHit } from '../../shared/history.ts';
import { isLive } from '../../shared/summary.ts';
import { formatCost, STATUS_LABELS, shorten, statusLabel } from '../../shared/words.ts';
import { type Command, EXIT, findSession, readArguments, UsageError, withStore } from './command.ts';
import { checked, numeric } from './flags.ts';
import { Narrator } from './narrator.ts';
import { print, printJson, warn } from './output.ts';

const json = { type: 'boolean' } as const;

function row({ id, startedAt, status, problem, cost, title, hit }: SessionHit): string {
  const when = new Date(startedAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  const line = `${id}  ${when}  ${statusLabel({ status, problem }).padEnd(15)} ${formatCost(cost).padStart(7)}  ${shorten(title, 80)}`;
  return hit?.step ? `${line}\n${' '.repeat(id.length)}  step ${hit.step}: ${hit.text}` : line;
}

export const history: Command = async (args) => {
  const { values, positionals } = readArguments(args, ['[QUERY]'], { json, limit: { type: 'string' } });
  const asked = checked('limit', values.limit, numeric(z.int().min(1)), 'a whole number above 0');
  const query = HistoryQuery.safeParse({ text: positionals[0], limit: asked });
  if (!query.success) throw new UsageError('The query is too long.', 'Use up to 500 characters.');
  const { text, limit } = query.data;
  const found = await withStore((store) => store.findSessions({ ...query.data, limit: limit + 1 }));
  for (const session of found.slice(0, limit)) {
    if (values.json) printJson({ session: session.id, ...session });
    else print(row(session));
  }
  if (found.length > limit && asked === undefined)
    warn(`These are the first ${limit}. Use --limit for more.`);
  if (found.length === 0 && !values.json)
    print(text ? 'No session has those words.' : 'There are no sessions yet.');
  return EXIT.done;
};

export const show: Command = async (args) => {
  const { values, positionals } = readArguments(args, ['SESSION'], { json });
  return withStore(async (store) => {
    const session = await findSession(store, positionals[0] ?? '');
    const { status } = await store.summary(session);
    const narrator = new Narrator();
    for (const event of await store.shownEvents(session)) {
      const words = values.json ? printJson(event) : narrator.tell(event);
      if (words !== undefined) print(words);
    }
    if (isLive(status) && !values.json) print(`\n${STATUS_LABELS[status]}.`);
    return EXIT.done;
  });
};
